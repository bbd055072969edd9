import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter, process_time

WARM_UP_SECONDS = 0.05
TIMED_SECONDS = 0.06

Iteration = Callable[[], int]
"""Runs a workload once and returns its answer."""


def peak_rss() -> dict[str, int]:
    """Linux only. `getrusage` would count the memory of the process that started this one."""
    if sys.platform != "linux":
        return {}
    kibibytes = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return {"peakRssBytes": int(kibibytes) * 1024}


def measure(warm_up: Iteration, timed: Iteration) -> dict[str, object]:
    """Returns the measured fields of a cell's line."""
    start = perf_counter()
    while perf_counter() - start < WARM_UP_SECONDS:
        warm_up()

    samples: list[float] = []
    answers: set[int] = set()
    start, cpu_start = perf_counter(), process_time()
    while not samples or perf_counter() - start < TIMED_SECONDS:
        sample = perf_counter()
        answers.add(timed())
        samples.append((perf_counter() - sample) * 1e3)
    cpu_ms = (process_time() - cpu_start) * 1e3 / len(samples)

    if len(answers) > 1:
        return {"error": f"iterations gave {answers.pop()} and {answers.pop()}"}
    return {"answer": str(answers.pop()), "samples": samples, "cpuMs": cpu_ms, **peak_rss()}
