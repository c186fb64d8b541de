"""The compiled side of a search that runs in steps: memory that can grow, and a place for cubes.

A step returns to Python when it has done `WORK_A_STEP`, when its cubes should be handed on, or
when an arena is too small. It asks for room before it changes anything, so the next step simply
tries again. `fimbench_algorithms.driver` is the Python side.
"""

from typing import NamedTuple

from fimbench.arrays import Ids, Ints
from fimbench.jit import inline
from fimbench.jit.pointers import Pointer, pointer
from fimbench_algorithms.kernels.output import HEADER, write_cube
from fimbench_algorithms.kernels.vectors import SLACK

WORK_A_STEP = 1 << 22  # roughly, trips through an inner loop
WORDS_A_STEP = 1 << 17  # of cubes: they are still in the cache when they are spelled out
USED, WANTED = 0, 1


class Arena(NamedTuple):
    words: Ids
    request: Ints  # [the words that must be kept, the words that there must be]


class Sink(NamedTuple):
    """Where cubes go. Their number is all that a plain count needs."""

    cubes: Arena  # its request always says how much is written
    tallies: Ints  # if not empty, it takes the cubes' place: how many have 0, 1, ... optional items


@inline
def lacks(arena: Arena, used: int, more: int) -> bool:
    """Whether there is no room for more words. If so they are requested, and the step must end."""
    if used + more <= len(arena.words):
        return False
    arena.request[USED], arena.request[WANTED] = used, used + more
    return True


@inline
def is_full(sink: Sink, cubes: int, longest: int) -> bool:
    """Whether the step must end before it writes this many more cubes."""
    written = pointer(sink.cubes.request)[USED]
    return written > WORDS_A_STEP or lacks(sink.cubes, written, cubes * (HEADER + longest) + SLACK)


@inline
def emit(
    sink: Sink, fixed: Pointer, n_fixed: int, optional: Pointer, n_optional: int, count: int
) -> None:
    if len(sink.tallies):
        pointer(sink.tallies)[n_optional] += 1
    else:
        request = pointer(sink.cubes.request)
        at = pointer(sink.cubes.words) + request[USED]
        request[USED] += write_cube(at, fixed, n_fixed, optional, n_optional, count)
