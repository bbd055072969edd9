"""Ways to run tasks, and the tasks that they give rise to, on threads."""

import random
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from threading import Condition, Lock
from typing import Any, TypeVar

T = TypeVar("T")
Work = Callable[[T, int], Iterable[T]]
"""Runs a task on the thread with the given index, and returns the tasks that follow from it."""

Drain = Callable[[Sequence[Any], Work[Any]], None]
Scheduler = Callable[[Executor, int, Sequence[Any], Work[Any]], None]

IDLE_SECONDS = 50e-6


def _run_alone(tasks: Sequence[T], work: Work[T], thread: int) -> None:
    stack = list(tasks)
    while stack:
        stack.extend(work(stack.pop(), thread))


def sequential(_pool: Executor, _threads: int, tasks: Sequence[T], work: Work[T]) -> None:
    _run_alone(tasks, work, 0)


def static_shards(pool: Executor, threads: int, tasks: Sequence[T], work: Work[T]) -> None:
    """The first tasks are dealt out, and a thread keeps all that follows from its own."""
    list(pool.map(lambda thread: _run_alone(tasks[thread::threads], work, thread), range(threads)))


def locked_queue(pool: Executor, threads: int, tasks: Sequence[T], work: Work[T]) -> None:
    """One FIFO behind one lock, taken once per task."""
    queue = deque(tasks)
    lock = Lock()
    changed = Condition(lock)
    idle = 0

    def serve(thread: int) -> None:
        nonlocal idle
        following: Iterable[T] = ()
        while True:
            with lock:
                queue.extend(following)
                if not queue:
                    idle += 1
                    while not queue and idle < threads:
                        changed.wait()
                    if not queue:
                        changed.notify_all()
                        return
                    idle -= 1
                task = queue.popleft()
                if idle and queue:
                    changed.notify()
            following = work(task, thread)

    list(pool.map(serve, range(threads)))


def work_stealing(pool: Executor, threads: int, tasks: Sequence[T], work: Work[T]) -> None:
    """A deque per thread. The owner takes the newest task and thieves the oldest, each atomically."""
    deques = [deque(tasks[thread::threads]) for thread in range(threads)]
    idle: set[int] = set()

    def steal(thread: int) -> T | None:
        """Returns None once every thread is idle, since only a busy one can add a task."""
        while True:
            for victim in random.sample(deques, threads):
                if victim:
                    idle.discard(thread)
                    try:
                        return victim.popleft()
                    except IndexError:
                        continue
            idle.add(thread)
            if len(idle) == threads:
                return None
            time.sleep(IDLE_SECONDS)

    def serve(thread: int) -> None:
        own = deques[thread]
        while True:
            try:
                task: T | None = own.pop()
            except IndexError:
                task = steal(thread)
            if task is None:
                return
            own.extend(work(task, thread))

    list(pool.map(serve, range(threads)))
