"""Splits delimited text into cells, and gives each distinct cell a code.

Libraries read rectangles; a file of baskets is ragged, and only its few distinct cells need ever
become Python strings.
"""

from typing import NamedTuple

import numpy as np

from fimbench.arrays import Array, Bools, Bytes, Ids, Ints
from fimbench.jit import inline, kernel
from fimbench.jit.pointers import Pointer, pointer

BLANK = -1
TAB, NEWLINE, SPACE, QUOTE = b'\t\n "'
DONE, FULL, OPEN_QUOTE, BROKEN_QUOTE = range(4)

SLOT = np.dtype([("key", np.int64), ("code", np.int32), ("size", np.int32)])  # empty at size 0
BASE = 257  # a key is a text's bytes as digits in this base
EXACT = 7  # up to this many bytes, equal keys mean equal texts
SPREAD = 0x9E3779B97F4A7C15 - (1 << 64)


class Vocabulary(NamedTuple):
    """The distinct cells so far. Cell `code` starts at `text[starts[code]]` and ends in a 0."""

    slots: Array  # a hash table whose size is a power of two
    starts: Ints
    text: Bytes
    count: Ints  # one number: how many cells there are


@inline
def _home(key: int, mask: int) -> int:
    return (key * SPREAD >> 32) & mask


@kernel
def rehash(old: Array, new: Array) -> None:
    mask = len(new) - 1
    for slot in old:
        if slot.size:
            at = _home(slot.key, mask)
            while new[at].size:
                at = (at + 1) & mask
            new[at] = slot


@inline
def _same(left: Pointer, right: Pointer, size: int) -> bool:
    differences = 0
    for at in range(size):
        differences |= left[at] ^ right[at]
    return differences == 0


@inline
def _code(known: Vocabulary, cell: Pointer, size: int, key: int) -> int:
    """The code of a cell, which is added if it is new."""
    slots, starts, text = pointer(known.slots), pointer(known.starts), pointer(known.text)
    mask = len(known.slots) - 1
    at = _home(key, mask)
    while slots[at].size:
        slot = slots[at]
        alike = slot.key == key and slot.size == size
        if alike and (size <= EXACT or _same(text + starts[slot.code], cell, size)):
            return slot.code
        at = (at + 1) & mask
    code = known.count[0]
    slots[at].key, slots[at].code, slots[at].size = key, code, size
    for k in range(size):
        text[starts[code] + k] = cell[k]
    text[starts[code] + size] = 0
    starts[code + 1], known.count[0] = starts[code] + size + 1, code + 1
    return code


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
    """Codes the cells of whole lines. The block must end in a newline.

    Line `i` gets `codes[ends[i]:ends[i + 1]]`. Cells lose their outer spaces and quotes; a quote
    inside stays doubled. Those of skipped columns count as blank. With a space as the separator
    there are no blank cells. Returns why it stopped, the lines done and the byte to go on from.
    """
    text, out, end = pointer(block), pointer(codes), len(block)
    at = line_start = lines = cells = column = ends[0] = 0
    while at < end:
        if known.count[0] + 1 == len(known.starts):
            return FULL, lines, line_start
        if text[at] <= SPACE:
            at = _skip_spaces(text, at, separator)
        start, key, quoted = at, 0, False
        if text[at] == QUOTE:
            stop = _closing_quote(text, at, end)
            if stop >= end:
                return OPEN_QUOTE, lines, line_start
            after = _skip_spaces(text, stop + 1, separator)
            quoted = text[after] == separator or text[after] == NEWLINE
            for k in range(start + 1, stop):
                key = key * BASE + text[k]
                if not quoted and (text[k] == separator or text[k] == NEWLINE):
                    return BROKEN_QUOTE, lines, line_start
            start, at = (start + 1, after) if quoted else (start, at)
        if not quoted:
            key = 0
            while text[at] != separator and text[at] != NEWLINE:
                key = key * BASE + text[at]
                at += 1
            stop = at
        if stop > start and (text[stop - 1] <= SPACE or text[start] <= SPACE):
            while stop > start and text[stop - 1] <= SPACE:
                stop -= 1
            while stop > start and text[start] <= SPACE:
                start += 1
            key = 0
            for k in range(start, stop):
                key = key * BASE + text[k]
        if stop > start and not (column < len(skipped) and skipped[column]):
            out[cells] = _code(known, text + start, stop - start, key)
            cells += 1
        elif separator != SPACE:
            out[cells] = BLANK
            cells += 1
        at, column = at + 1, column + 1
        if text[at - 1] == NEWLINE:
            lines, line_start, column = lines + 1, at, 0
            ends[lines] = cells
    return DONE, lines, end
