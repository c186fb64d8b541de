"""Runs a compiled search step by step, grows its arenas and hands on what it finds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

import fimbench
from fimbench.arrays import Ids
from fimbench.memory import available_memory
from fimbench_algorithms import cubes
from fimbench_algorithms.kernels.steps import USED, WANTED, Arena, Sink

Found = Iterator[fimbench.Patterns | int]
Progress = Callable[[float], None]

SMALL = 1 << 24  # words that need no look at the free memory


def ignore(share_done: float) -> None:
    """The `progress` of a caller who wants none."""


def arena(words: Ids | None = None) -> Arena:
    return Arena(np.empty(0, np.int32) if words is None else words, np.zeros(2, np.int64))


def allocate(words: int) -> Ids:
    """Memory that costs nothing until it is written, or a refusal if it is not there."""
    if words > SMALL and 4 * words > (free := available_memory()):
        raise out_of_memory("The search", 4 * words, free)
    return np.empty(words, np.int32)


def out_of_memory(what: str, needed: float, room: float) -> fimbench.TooManyResults:
    return fimbench.TooManyResults(
        f"{what} needs about {needed / 1e6:,.0f} MB, and there is room for {room / 1e6:,.0f} MB. "
        "Try a higher threshold, max_len=3, or algo=auto, which needs little memory."
    )


def grown(old: Arena) -> Arena:
    """The arena, with the room that the last step requested."""
    used, wanted = old.request.tolist()
    if wanted <= len(old.words):
        return old
    words = allocate(wanted + wanted // 2)
    words[:used] = old.words[:used]
    return Arena(words, old.request)


@dataclass
class Driver:
    """What the caller asked for, apart from the threshold."""

    data: fimbench.Transactions
    min_len: int
    max_len: int | None
    counting: bool

    def run(self, step: Callable[..., bool], arenas: list[Arena], items: Ids) -> Found:
        """Calls `step(sink, *arenas)` until it returns True. `items[rank]` is an item's id."""
        tallying = self.counting and self.min_len == 1 and self.max_len is None
        sink = Sink(arena(), np.zeros(self.longest(items) + 1 if tallying else 0, np.int64))
        finished = False
        while not finished:
            finished = step(sink, *arenas)
            yield from self._drain(sink, items)
            if sink.cubes.request[WANTED] > len(sink.cubes.words):
                sink.cubes.request[WANTED] *= 4  # it is small, and each request costs a step
            sink = sink._replace(cubes=grown(sink.cubes))
            arenas[:] = map(grown, arenas)

    def longest(self, items: Ids) -> int:
        """No set of these items is longer than this."""
        return min(len(items), int(self.data.lengths.max(initial=0)))

    def _drain(self, sink: Sink, items: Ids) -> Found:
        written = sink.cubes.words[: sink.cubes.request[USED]]
        if len(sink.tallies):
            yield sum(times << optional for optional, times in enumerate(sink.tallies.tolist()))
        elif self.counting:
            yield cubes.count_sets(written, self.min_len, self.max_len)
        else:
            yield from cubes.spell_out(self.data, written, items, self.min_len, self.max_len)
        sink.cubes.request[USED] = sink.tallies[:] = 0
