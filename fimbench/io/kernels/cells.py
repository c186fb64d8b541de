"""Splits delimited text into cells, and gives each distinct cell a code.

Libraries read rectangles; a file of baskets is ragged, and only its few distinct cells need ever
become Python strings. Text is taken a word of eight bytes at a time, so that a short cell's length
costs no branch.
"""

from typing import NamedTuple

import numpy as np

from fimbench.arrays import Bools, Bytes, Ids, Ints
from fimbench.jit import inline, kernel
from fimbench.jit.bits import lowest_bit
from fimbench.jit.pointers import Pointer, pointer, recast

BLANK = -1
TAB, NEWLINE, SPACE, QUOTE = b'\t\n "'
DONE, FULL, OPEN_QUOTE, BROKEN_QUOTE = range(4)

WORD = 8  # bytes; texts must be readable this far past their ends
SPREAD = 0x9E3779B97F4A7C15 - (1 << 64)
ONES = 0x0101010101010101
HIGH_BITS = (ONES << 7) - (1 << 64)


class Vocabulary(NamedTuple):
    """The distinct cells so far. Cell `code` starts at `text[starts[code]]` and ends in a 0."""

    slots: Ids  # a hash table of codes plus one, small for the cache's sake; a power of two
    keys: Ints
    starts: Ints
    text: Bytes
    size: Ints  # one number: how many cells there are


@inline
def _word(text: Pointer, size: int) -> int:
    """Up to eight of the next `size` bytes."""
    spare = 8 * max(WORD - size, 0)
    return np.int64(np.uint64(recast(text, np.int64)[0] << spare) >> np.uint64(spare))  # type: ignore[return-value]


@inline
def _key(cell: Pointer, size: int) -> int:
    """A short cell is its own key. A long one's starts with a zero byte, as no cell does."""
    key, at = _word(cell, size), WORD
    while at < size:
        key, at = (key ^ key >> 29) * SPREAD + _word(cell + at, size - at), at + WORD
    return key if size <= WORD else (key ^ key >> 32) << 9 | 256


@inline
def _home(key: int, slots: int) -> int:
    """By the top bits of the product, which depend on all of the key."""
    return (key * SPREAD >> (64 - lowest_bit(slots))) & (slots - 1)


@kernel
def rehash(keys: Ints, slots: Ids) -> None:
    for code in range(len(keys)):
        at = _home(keys[code], len(slots))
        while slots[at]:
            at = (at + 1) & (len(slots) - 1)
        slots[at] = code + 1


@inline
def _same(stored: Pointer, cell: Pointer, size: int) -> bool:
    at = 0
    while at < size and _word(stored + at, size - at) == _word(cell + at, size - at):
        at += WORD
    return at >= size and stored[size] == 0


@inline
def _code(known: Vocabulary, cell: Pointer, size: int) -> int:
    """The code of a cell, which is added if it is new."""
    slots, starts, text = pointer(known.slots), pointer(known.starts), pointer(known.text)
    keys, key = pointer(known.keys), _key(cell, size)
    at = _home(key, len(known.slots))
    while slots[at]:
        code = slots[at] - 1
        if keys[code] == key and (size <= WORD or _same(text + starts[code], cell, size)):
            return code
        at = (at + 1) & (len(known.slots) - 1)
    code = known.size[0]
    slots[at], keys[code] = code + 1, key
    for k in range(size):
        text[starts[code] + k] = cell[k]
    text[starts[code] + size] = 0
    starts[code + 1], known.size[0] = starts[code] + size + 1, code + 1
    return code


@inline
def _first_end(word: int, separator: int) -> int:
    """Which byte of a word is the first separator or newline; WORD if none is."""
    one, other = word ^ separator * ONES, word ^ NEWLINE * ONES
    return lowest_bit(((one - ONES) & ~one | (other - ONES) & ~other) & HIGH_BITS) >> 3


@inline
def _cell_end(text: Pointer, at: int, separator: int) -> int:
    size = WORD
    while size == WORD:
        size = _first_end(recast(text + at, np.int64)[0], separator)
        at += size
    return at


@inline
def _known_cells(
    text: Pointer, at: int, separator: int, known: Vocabulary, out: Pointer, cells: int
) -> tuple[int, int]:
    """Runs through a line's short, known cells but the last: most of a file of numbers.

    What has spaces around it is never known. Returns the next byte and the number of cells.
    """
    slots, keys = pointer(known.slots), pointer(known.keys)
    while True:
        word = recast(text + at, np.int64)[0]
        size = _first_end(word, separator)
        key = word & ~(-1 << 8 * (size & 7))  # 0, which no cell has, if this one is blank or long
        code = slots[_home(key, len(known.slots))] - 1
        if code < 0 or keys[code] != key or text[at + size] != separator or word & 255 == QUOTE:
            return at, cells
        out[cells] = code
        at, cells = at + size + 1, cells + 1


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
        if known.size[0] + 1 == len(known.starts):
            return FULL, lines, line_start
        if not len(skipped):
            at, cells = _known_cells(text, at, separator, known, out, cells)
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
