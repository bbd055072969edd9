"""Usage: main.py CONTENDER CELL..., where a cell is WORKLOAD:THREADS[:NUMBER...]."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import agents
import schedulers
import skewed
from measure import Iteration, measure

SCHEDULERS: dict[str, schedulers.Scheduler] = {
    "python-sequential": schedulers.sequential,
    "python-gil": schedulers.locked_queue,
    "python-gil-pooled": schedulers.locked_queue,
    "python-gil-stealing": schedulers.work_stealing,
    "python-free-gil-on": schedulers.locked_queue,
    "python-free-locked": schedulers.locked_queue,
    "python-free-shards": schedulers.static_shards,
    "python-free-stealing": schedulers.work_stealing,
    "python-free-pooled": schedulers.work_stealing,
}
SKEWED_LEAVES = 40_000


def agents_runtime(contender: str, pool: ThreadPoolExecutor, threads: int) -> agents.Runtime:
    if contender.startswith("langgraph"):
        import agents_langgraph  # Slow, and installed only for these contenders.

        return agents_langgraph.runtime(threads, checkpointed=contender == "langgraph-checkpointed")
    if contender == "python-asyncio":
        return partial(agents.on_asyncio, pool)
    memory = agents.pooled if contender.endswith("-pooled") else agents.allocating
    return partial(memory, partial(SCHEDULERS[contender], pool, threads))


def prepare(
    contender: str, pool: ThreadPoolExecutor, threads: int, workload: str, numbers: list[int]
) -> tuple[Iteration, Iteration]:
    """Returns a small iteration to warm up with, and the one to time."""
    match workload, numbers:
        case _, [count, steps, rounds]:
            locked = SCHEDULERS.get(contender) is not schedulers.work_stealing
            board = agents.LockedBoard if locked else agents.Board
            run = partial(agents.run, agents_runtime(contender, pool, threads), board)
            return partial(run, min(count, 10), steps, min(rounds, 100)), partial(run, count, steps, rounds)
        case "skewed-small", []:
            tree = partial(skewed.run, partial(SCHEDULERS[contender], pool, threads), threads)
            return partial(tree, SKEWED_LEAVES // 10), partial(tree, SKEWED_LEAVES)
    sys.exit(f"{contender} has no workload called {workload}")


def check_gil(contender: str) -> None:
    """Refuses to print one mode's figures under the other's name."""
    wanted = contender == "python-free-gil-on" or not contender.startswith(
        ("python-free", "python-sequential")
    )
    if getattr(sys, "_is_gil_enabled", lambda: True)() != wanted:
        sys.exit(f"{contender} needs the GIL {'on' if wanted else 'off'}")


def main(contender: str, *cells: str) -> None:
    for cell in cells:
        workload, *fields = cell.split(":")
        threads, *numbers = map(int, fields)
        with ThreadPoolExecutor(threads) as pool:
            warm_up, timed = prepare(contender, pool, threads, workload, numbers)
            check_gil(contender)
            print(
                json.dumps({"workload": workload, "threads": threads, **measure(warm_up, timed)}), flush=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
