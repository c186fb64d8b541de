"""Results that arrive in batches, and the guard against more of them than there is room for."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Generic

from fimbench.errors import TooManyResults
from fimbench.growing import R, join
from fimbench.memory import available_memory

MEMORY_SHARE = 0.6  # of what is free: the rest is for sorting, converting and other programs
DISK_SHARE = 0.9
SMALL = 16 << 20  # bytes of results that need no look at the room
COUNT_AHEAD = 1 << 30  # bytes of results after which the rest is counted before it is made


@dataclass(frozen=True)
class Stream(Generic[R]):
    """A search that has not run yet. Each iteration, `collect`, `count` or `write` runs it."""

    batches: Callable[[], Iterator[R]]  # yields at least one batch, which may be empty
    advice: str  # what would give a smaller result
    tallies: Callable[[], Iterator[int]] | None = None  # a quicker way to count, part by part

    def __iter__(self) -> Iterator[R]:
        return self.batches()

    def count(self) -> int:
        """The number of results, in constant memory."""
        return sum(self.tallies() if self.tallies else map(len, self))

    def collect(self) -> R:
        """All the results, in memory."""
        return join(self._guarded(iter(self), "in memory", _memory_room))

    def write(self, path: str | PathLike[str], watch: Callable[[R], None] | None = None) -> int:
        """Streams to a file, which appears only once it is whole. Returns the number of results.

        `watch` sees each batch as it passes.
        """
        from fimbench.io.writing import check_target, writer

        target, written = Path(path).expanduser(), 0
        check_target(target)
        room = int(DISK_SHARE * shutil.disk_usage(target.absolute().parent).free)
        batches = iter(self)
        first = next(batches)
        with writer(target, first) as file:
            for batch in self._guarded(
                chain([first], batches), "on the disk", lambda: room, lambda: file.nbytes
            ):
                file.add(batch)
                written += len(batch)
                if watch:
                    watch(batch)
        return written

    def _guarded(
        self,
        batches: Iterator[R],
        place: str,
        find_room: Callable[[], int],
        find_used: Callable[[], int] | None = None,
    ) -> Iterator[R]:
        """The batches, until it is clear that all of them will not fit."""
        found, produced, room, counted = 0, 0, 0, False
        for batch in batches:
            yield batch
            found, produced = found + len(batch), produced + batch.nbytes
            if produced < SMALL:
                continue
            room = room or find_room()
            used = max(find_used() if find_used else produced, 1)
            fitting, least = room * found // used, found
            if not counted and max(used, produced) > min(COUNT_AHEAD, room // 4):
                counted, least = True, max(found, self._count_past(fitting))
            if least > fitting:
                raise TooManyResults(
                    f"There are at least {least:,} {batch.noun}, and about {fitting:,} would fit "
                    f"{place}. {self.advice}"
                )

    def _count_past(self, limit: int) -> int:
        """The number of results, or the first partial count that exceeds the limit."""
        total = 0
        for part in self.tallies() if self.tallies else ():
            total += part
            if total > limit:
                break
        return total


def _memory_room() -> int:
    return int(MEMORY_SHARE * available_memory())
