"""What the benchmark scripts share: timing side by side, and a table of ratios."""

import gc
from collections.abc import Callable, Iterable
from statistics import geometric_mean
from time import perf_counter
from typing import NamedTuple

REPEAT_FOR = 0.3  # seconds; a quick call is repeated for this long, and its best time counts


class Comparison(NamedTuple):
    workload: str
    ours: float
    peer: str
    theirs: float


def seconds(call: Callable[[], object]) -> float:
    """The best wall time of a warm call, with the garbage collector off."""
    times: list[float] = []
    gc.disable()
    while sum(times) < REPEAT_FOR:
        start = perf_counter()
        result = call()
        times.append(perf_counter() - start)
        del result  # freed outside the timer
    gc.enable()
    return min(times)


def print_table(comparisons: Iterable[Comparison]) -> None:
    """Prints each row as it is measured, in Markdown, and then the geometric mean."""
    print("| workload | fimbench, s | peer | its time, s | lead |\n|---|--:|---|--:|--:|")
    leads = []
    for workload, ours, peer, theirs in comparisons:
        leads.append(theirs / ours)
        print(f"| {workload} | {ours:.3g} | {peer} | {theirs:.3g} | {leads[-1]:.1f}x |", flush=True)
    print(f"| geometric mean | | | | {geometric_mean(leads):.1f}x |")
