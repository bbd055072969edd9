"""The skewed tree. A task is a range of leaves."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

from schedulers import Drain
from xorshift import MASK, xorshift

ROOTS = 100
MAX_CHILDREN = 200
LEAF_ROUNDS = 32

Span = tuple[int, int]


def mix(x: int) -> int:
    x &= MASK
    x = (x ^ x >> 16) * 0x7FEB_352D & MASK
    x = (x ^ x >> 15) * 0x846C_A68B & MASK
    return x ^ x >> 16


def split(lo: int, hi: int, count: int | None = None) -> list[Span]:
    seed = mix(lo + mix(hi + 42))
    count = count or 50 + seed % 151
    weights = [(1 << 20) // (1 + mix(seed + index + 1) % 1024) for index in range(count)]
    spare, total = hi - lo - count, sum(weights)
    weight_before = enumerate(accumulate(weights, initial=0))
    return list(pairwise(lo + index + spare * weight // total for index, weight in weight_before))


def run(drain: Drain, threads: int, leaves: int) -> int:
    results: list[list[int]] = [[] for _ in range(threads)]

    def visit(span: Span, thread: int) -> Iterable[Span]:
        lo, hi = span
        if hi - lo == 1:
            results[thread].append(xorshift(lo + 1, LEAF_ROUNDS))
            return ()
        return list(pairwise(range(lo, hi + 1))) if hi - lo <= MAX_CHILDREN else split(lo, hi)

    drain(split(0, leaves, ROOTS), visit)
    return sum(map(sum, results)) & MASK
