"""Spreads the search over threads, and keeps its output in the order that one thread gives."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from time import perf_counter

from fimbench_algorithms.auto.branch import Branch, Found, Goal

ALONE_FOR = 0.005  # seconds of searching before a job is worth threads
MOST_WAITING = 1 << 20  # words of output that a branch may hold while earlier ones finish


@dataclass(eq=False)
class _Part:
    branch: Branch
    share_left: float
    waiting: deque[Found] = field(default_factory=deque)
    step: Future[Found] | None = None

    @property
    def can_run(self) -> bool:
        idle = self.step is None and not self.branch.finished
        return idle and sum(len(found.cubes) for found in self.waiting) < MOST_WAITING


def search(
    whole: Branch, goal: Callable[[], Goal], threads: int, progress: Callable[[float], None]
) -> Iterator[Found]:
    """All that the branch finds. The goal is asked for at each step, since a bar may rise."""
    alone = 0.0
    while threads == 1 or alone < ALONE_FOR:
        start = perf_counter()
        found = whole.step(goal())
        alone += perf_counter() - start
        yield found
        if whole.finished:
            return
        progress(1 - whole.share_left())
    parts = [_Part(whole, whole.share_left())]
    with ThreadPoolExecutor(threads, "fimbench") as pool:
        while parts:
            for part in _to_start(parts, threads):
                part.step = pool.submit(part.branch.step, goal())
            yield from _in_order(parts)
            wait([part.step for part in parts if part.step], return_when=FIRST_COMPLETED)
            for part in parts:
                if part.step and part.step.done():
                    found, part.step = part.step.result(), None
                    part.share_left = part.branch.share_left()
                    if len(found.cubes):
                        part.waiting.append(found)
                    else:  # a count need not wait for its turn
                        yield found
            progress(1 - sum(part.share_left for part in parts))


def _to_start(parts: list[_Part], threads: int) -> list[_Part]:
    """A part for each idle thread, earliest first. If there are too few, some are split."""
    idle = threads - sum(part.step is not None for part in parts)
    ready = [part for part in parts if part.can_run][:idle]
    for part in ready:  # this also reaches the halves that it appends
        if len(ready) < idle and (later := part.branch.split()):
            half = _Part(later, later.share_left())
            part.share_left -= half.share_left
            parts.insert(parts.index(part) + 1, half)
            ready.append(half)
    return ready


def _in_order(parts: list[_Part]) -> Iterator[Found]:
    """The output whose turn has come. Parts that have no more to give are dropped."""
    while parts:
        first = parts[0]
        while first.waiting:
            yield first.waiting.popleft()
        if first.step or not first.branch.finished:
            break
        del parts[0]
    parts[:] = [part for part in parts if part.step or part.waiting or not part.branch.finished]
