"""The agents workload. Agent `i` starts in state `i + 1`."""

import asyncio
from array import array
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from threading import Lock

from schedulers import Drain
from xorshift import MASK, xorshift

SETTING_KEY = "setting"
SETTING = 0x2545_F491

Step = Callable[[str, int], int]
"""Takes an agent's key and state, and returns its next state."""

Runtime = Callable[[list[str], int, Step], None]
"""Takes an agent per key through a number of steps."""


class Board:
    """A plain dict, whose reads and writes are atomic in CPython."""

    def __init__(self) -> None:
        self._values: dict[str, int] = {}

    def get(self, key: str) -> int:
        return self._values[key]

    def set(self, key: str, value: int) -> None:
        self._values[key] = value


class LockedBoard(Board):
    def __init__(self) -> None:
        super().__init__()
        self._lock = Lock()

    def get(self, key: str) -> int:
        with self._lock:
            return self._values[key]

    def set(self, key: str, value: int) -> None:
        with self._lock:
            self._values[key] = value


def run(runtime: Runtime, make_board: Callable[[], Board], agents: int, steps: int, rounds: int) -> int:
    """Returns the sum of the results on the blackboard."""
    board = make_board()
    board.set(SETTING_KEY, SETTING)

    def step(key: str, state: int) -> int:
        state = xorshift((state + board.get(SETTING_KEY)) & MASK, rounds)
        board.set(key, state)
        return state

    keys = [f"agent:{index}" for index in range(agents)]
    runtime(keys, steps, step)
    return sum(map(board.get, keys))


@dataclass(slots=True)
class Task:
    key: str
    state: int
    left: int


def allocating(drain: Drain, keys: list[str], steps: int, step: Step) -> None:
    """Every step is a new object."""

    def advance(task: Task, _thread: int) -> tuple[Task, ...]:
        state = step(task.key, task.state)
        return (Task(task.key, state, task.left - 1),) if task.left > 1 else ()

    drain([Task(key, state, steps) for state, key in enumerate(keys, 1)], advance)


def pooled(drain: Drain, keys: list[str], steps: int, step: Step) -> None:
    """Agents sit in contiguous arrays, and a task is an index."""
    states = array("L", range(1, len(keys) + 1))
    left = array("L", [steps]) * len(keys)

    def advance(index: int, _thread: int) -> tuple[int, ...]:
        states[index] = step(keys[index], states[index])
        left[index] -= 1
        return (index,) if left[index] else ()

    drain(range(len(keys)), advance)


def on_asyncio(pool: Executor, keys: list[str], steps: int, step: Step) -> None:
    """A coroutine per agent hands each step to the thread pool."""

    async def agent(key: str, state: int) -> None:
        for _ in range(steps):
            state = await asyncio.get_running_loop().run_in_executor(pool, step, key, state)

    async def everyone() -> None:
        await asyncio.gather(*(agent(key, state) for state, key in enumerate(keys, 1)))

    asyncio.run(everyone())
