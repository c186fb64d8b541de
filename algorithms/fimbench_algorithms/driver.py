"""Runs a compiled search step by step, grows its arenas and hands on what it finds."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

import fimbench
from fimbench.arrays import Ids
from fimbench.memory import available_memory
from fimbench_algorithms import cubes
from fimbench_algorithms.kernels.recode import Ranking, rank_items
from fimbench_algorithms.kernels.steps import USED, Arena, Sink

Found = Iterator[fimbench.Patterns | int]
Progress = Callable[[float], None]

SMALL = 1 << 24  # words that need no look at the free memory
LARGE = 1 << 21  # occurrences in the data, from which one step can be long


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
    words = allocate(_capacity(wanted))
    words[:used] = old.words[:used]
    return Arena(words, old.request)


def _capacity(wanted: int) -> int:
    """Each request costs a step, so a small arena grows by more."""
    return wanted * 4 if wanted < SMALL // 4 else wanted * 3 // 2


def _interruptibly(step: Callable[[], bool]) -> bool:
    """A step builds a conditional tree whole, which on millions of rows can take seconds.

    So it runs beside the main thread, which Ctrl-C reaches at once; the step then ends unseen.
    """
    outcome: Future[bool] = Future()

    def run() -> None:
        try:
            outcome.set_result(step())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()  # an executor would hold up the exit
    return outcome.result()


@dataclass
class Driver:
    """What a plugin was asked."""

    data: fimbench.Transactions
    min_count: int
    min_len: int
    max_len: int | None
    counting: bool
    progress: Progress

    @cached_property
    def ranking(self) -> Ranking:
        return rank_items(self.data.item_counts(), self.min_count)

    @property
    def width(self) -> int:
        """The number of frequent items."""
        return len(self.ranking.items)

    @cached_property
    def longest(self) -> int:
        """No frequent set is longer than this."""
        return min(self.width, int(self.data.lengths.max(initial=0)))

    @property
    def last_level(self) -> int:
        """No set that is wanted is longer than this."""
        return min(self.longest, self.max_len or self.longest)

    def run(
        self, step: Callable[..., bool], arenas: list[Arena], done: Callable[[], float]
    ) -> Found:
        """Calls `step(sink, *arenas)` until it returns True. `done` gives the share searched."""
        tallying = self.counting and self.min_len == 1 and self.max_len is None
        sink = Sink(arena(), np.zeros(self.longest + 1 if tallying else 0, np.int64))
        finished = False
        while not finished:
            call = partial(step, sink, *arenas)
            finished = _interruptibly(call) if len(self.data.ids) > LARGE else call()
            del call  # or it would hold on to the arenas that are outgrown
            self.progress(done())
            yield from self._drain(sink)
            sink = sink._replace(cubes=grown(sink.cubes))
            arenas[:] = map(grown, arenas)

    def _drain(self, sink: Sink) -> Found:
        written, lengths = (
            sink.cubes.words[: sink.cubes.request[USED]],
            (self.min_len, self.max_len),
        )
        if len(sink.tallies):
            yield sum(times << optional for optional, times in enumerate(sink.tallies.tolist()))
        elif self.counting:
            yield cubes.count_sets(written, *lengths)
        else:
            yield from cubes.spell_out(self.data, written, self.ranking.items, *lengths)
        sink.cubes.request[USED] = sink.tallies[:] = 0
