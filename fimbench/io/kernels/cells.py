"""Splits delimited text into cells, and gives each distinct cell a code.

Libraries read rectangles; a file of baskets is ragged, and only its few distinct cells need ever
become Python strings. Text is taken a word of eight bytes at a time, so that a short cell's length
costs no branch.
"""

from typing import NamedTuple

import numpy as np

from fimbench.arrays import Array, Bools, Bytes, Ids, Ints
from fimbench.jit import inline, kernel
from fimbench.jit.bits import lowest_bit
from fimbench.jit.pointers import Pointer, pointer, recast

BLANK = -1
TAB, NEWLINE, SPACE, QUOTE = b'\t\n "'
DONE, FULL, OPEN_QUOTE, BROKEN_QUOTE = range(4)

WORD = 8  # bytes; texts must be readable this far past their ends
SLOT = np.dtype([("key", np.int64), ("code", np.int32), ("size", np.int32)])  # empty at size 0
SPREAD = 0x9E3779B97F4A7C15 - (1 << 64)
ONES = 0x0101010101010101


class Vocabulary(NamedTuple):
    """The distinct cells so far. Cell `code` starts at `text[starts[code]]` and ends in a 0."""

    slots: Array  # a hash table whose size is a power of two
    starts: Ints
    text: Bytes
    count: Ints  # one number: how many cells there are


@inline
def _word(text: Pointer, size: int) -> int:
    """Up to eight of the next `size` bytes."""
    spare = 8 * max(WORD - size, 0)
    return np.int64(np.uint64(recast(text, np.int64)[0] << spare) >> np.uint64(spare))


@inline
def _key(cell: Pointer, size: int) -> int:
    """A short cell is its own key."""
    key = _word(cell, size)
    for at in range(WORD, size, WORD):
        key = (key ^ key >> 29) * SPREAD + _word(cell + at, size - at)
    return key


@inline
def _home(key: int, slots: int) -> int:
    """By the top bits of the product, which depend on all of the key."""
    return (key * SPREAD >> (64 - lowest_bit(slots))) & (slots - 1)


@kernel
def rehash(old: Array, new: Array) -> None:
    for slot in old:
        if slot.size:
            at = _home(slot.key, len(new))
            while new[at].size:
                at = (at + 1) & (len(new) - 1)
            new[at] = slot


@inline
def _same(left: Pointer, right: Pointer, size: int) -> bool:
    at = 0
    while at < size and _word(left + at, size - at) == _word(right + at, size - at):
        at += WORD
    return at >= size


@inline
def _code(known: Vocabulary, cell: Pointer, size: int) -> int:
    """The code of a cell, which is added if it is new."""
    slots, starts, text = pointer(known.slots), pointer(known.starts), pointer(known.text)
    key = _key(cell, size)
    at = _home(key, len(known.slots))
    while slots[at].size:
        slot = slots[at]
        alike = slot.key == key and slot.size == size
        if alike and (size <= WORD or _same(text + starts[slot.code], cell, size)):
            return slot.code
        at = (at + 1) & (len(known.slots) - 1)
    code = known.count[0]
    slots[at].key, slots[at].code, slots[at].size = key, code, size
    for k in range(size):
        text[starts[code] + k] = cell[k]
    text[starts[code] + size] = 0
    starts[code + 1], known.count[0] = starts[code] + size + 1, code + 1
    return code


@inline
def _cell_end(text: Pointer, at: int, separator: int) -> int:
    """The place of the next separator or newline."""
    while True:
        word = recast(text + at, np.int64)[0]
        one, other = word ^ separator * ONES, word ^ NEWLINE * ONES
        zero_bytes = ((one - ONES) & ~one | (other - ONES) & ~other) >> 7 & ONES
        if zero_bytes:
            return at + (lowest_bit(zero_bytes) >> 3)
        at += WORD


@inline
def _skip_spaces(text: Pointer, at: int, separator: int) -> int:
    while (text[at] == SPACE or text[at] == TAB) and text[at] != separator:
        at += 1
    return at


@inline
def _closing_quote(text: Pointer, at: int, end: int) -> int:
    at += 1
    while at < end and (text[at] != QUOTE or text[at + 1] == QUOTE):
        at += 1 + (text[at] == QUOTE)
    return at


@kernel
def split(
    block: Bytes, separator: int, skipped: Bools, known: Vocabulary, codes: Ids, ends: Ints
) -> tuple[int, int, int]:
    """Codes the cells of whole lines. The block must end in a newline and a word of padding.

    Line `i` gets `codes[ends[i]:ends[i + 1]]`. Cells lose their outer spaces and quotes; a quote
    inside stays doubled. Those of skipped columns count as blank. With a space as the separator
    there are no blank cells. Returns why it stopped, the lines done and the byte to go on from.
    """
    text, out, end = pointer(block), pointer(codes), len(block) - WORD
    at = line_start = lines = cells = column = ends[0] = 0
    while at < end:
        if known.count[0] + 1 == len(known.starts):
            return FULL, lines, line_start
        if text[at] <= SPACE:
            at = _skip_spaces(text, at, separator)
        start, at = at, _cell_end(text, at, separator)
        stop = at
        if text[start] == QUOTE:
            closing = _closing_quote(text, start, end)
            if closing >= end:
                return OPEN_QUOTE, lines, line_start
            after = _skip_spaces(text, closing + 1, separator)
            if text[after] == separator or text[after] == NEWLINE:
                start, stop, at = start + 1, closing, after
            elif closing > at:  # but in "Best" tea, the quotes are letters like the others
                return BROKEN_QUOTE, lines, line_start
        while stop > start and text[stop - 1] <= SPACE:
            stop -= 1
        while stop > start and text[start] <= SPACE:
            start += 1
        if stop > start and not (column < len(skipped) and skipped[column]):
            out[cells] = _code(known, text + start, stop - start)
            cells += 1
        elif separator != SPACE:
            out[cells] = BLANK
            cells += 1
        at, column = at + 1, column + 1
        if text[at - 1] == NEWLINE:
            lines, line_start, column = lines + 1, at, 0
            ends[lines] = cells
    return DONE, lines, end
