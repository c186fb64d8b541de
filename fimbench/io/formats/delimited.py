"""CSV, TSV, and the formats with spaces between numbers: FIMI, LUCS-KDD and SPMF."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import chain

import numpy as np

from fimbench.arrays import Array, Bools
from fimbench.errors import FimbenchError
from fimbench.growing import GrowingArray
from fimbench.io import limits
from fimbench.io.files import Part, text_blocks
from fimbench.io.grids import Grid, merge_equal, tidied
from fimbench.io.hints import ambiguous
from fimbench.io.kernels import cells
from fimbench.phrases import counted

SEPARATORS = "\t;,|"  # of two that fit, the one that is rarer inside a cell comes first
FIMI_ENDINGS = (".dat", ".num", ".fimi", ".spmf")
FIRST_ROOM, SLOTS_A_CELL = 1 << 10, 4
SAMPLE_BYTES = 1 << 14
_DECLARED = re.compile(rb'"?sep=([\t !#-~])"?[,;\t]*(?=\n)', re.I)  # Excel's first line
_QUOTED = re.compile(r'(?<![^\s,;|])"[^"]*+(?:""[^"]*+)*+"')
_REMARK = re.compile(rb"^[#%@].*\n?", re.M)
_ITEM_NAME = re.compile(rb"^@ITEM=(\d+)=(.*)", re.M)
_NUMBERS = re.compile(rb"[-\d\s:\x1a]*")


class _Splitter:
    """Feeds the kernel, and grows its arrays."""

    def __init__(self, name: str, separator: str) -> None:
        self.name, self.separator = name, ord(separator)
        keys, starts = np.zeros((2, FIRST_ROOM), np.int64)
        slots, text = np.zeros(SLOTS_A_CELL * FIRST_ROOM, np.int32), np.empty(0, np.uint8)
        self.known = cells.Vocabulary(slots, keys, starts, text, np.zeros(1, np.int64))
        self.codes, self.offsets = GrowingArray(np.int32), GrowingArray(np.int64)
        self.offsets.add(np.zeros(1, np.int64))
        self.skipped = np.zeros(0, np.bool_)
        self.unclosed, self.unclosed_line = bytearray(), 0  # lines from an open quote on

    def add(self, line: int, block: bytes) -> None:
        if self.unclosed and b'"' not in block and len(self.unclosed) <= limits.LONGEST_LINE:
            self.unclosed += block
            return
        if self.unclosed:
            line, block = self.unclosed_line, bytes(self.unclosed + block)
        if self.separator == cells.SPACE and b"\t" in block:
            block = block.replace(b"\t", b" ")
        if len(self.known.text) < (needed := self._text_size() + len(block) + cells.WORD):
            self.known = self.known._replace(text=_grown(self.known.text, 2 * needed))
        text, at, status = np.frombuffer(block + bytes(cells.WORD), np.uint8), 0, cells.FULL
        codes, ends = np.empty(len(text), np.int32), np.empty(len(text) + 1, np.int64)
        while status == cells.FULL:
            status, lines, done = cells.split(
                text[at:], self.separator, self.skipped, self.known, codes, ends
            )
            at += done
            np.add(ends[1 : lines + 1], self.codes.size, out=self.offsets.extend(lines))
            self.codes.add(codes[: ends[lines]])
            if status == cells.FULL:
                self._grow()
        self.unclosed = bytearray(block[at:])
        self.unclosed_line = line + block.count(b"\n", 0, at) if self.unclosed else 0
        if status == cells.BROKEN_QUOTE or len(self.unclosed) > limits.LONGEST_LINE:
            raise self.broken_quote()
        limits.check(self.name, self.offsets.size - 1, limits.MOST_ROWS, "rows")
        held = 4 * self.codes.size + 8 * self.offsets.size + 4 * self._text_size()
        limits.check_memory(self.name, held + 5 * self.known.slots.nbytes)

    def broken_quote(self) -> FimbenchError:
        return FimbenchError(
            f"Line {self.unclosed_line:,} of {self.name} opens a quote that does not close at the "
            'end of its cell. Inside a quoted cell, write a quote as "".'
        )

    def _text_size(self) -> int:
        return int(self.known.starts[self.known.size[0]])

    def _grow(self) -> None:
        known = self.known
        limits.check(self.name, int(known.size[0]), limits.MOST_ITEMS, "distinct cells")
        keys, starts = (_grown(old, 2 * len(old)) for old in (known.keys, known.starts))
        slots = np.zeros(SLOTS_A_CELL * len(keys), np.int32)
        cells.rehash(keys[: known.size[0]], slots)
        self.known = known._replace(slots=slots, keys=keys, starts=starts)

    def grid(self) -> Grid:
        """What was read. Nothing can be added afterwards."""
        text = str(self.known.text[: self._text_size()].data, "utf-8").replace('""', '"')
        found, codes = text.split("\0")[:-1], self.codes.finish()
        if not text.isascii() or '"' in text:
            found = merge_equal(codes, list(map(tidied, found)))
        return Grid(self.offsets.finish(), codes, found)


def _grown(array: Array, size: int) -> Array:
    larger = np.empty(size, array.dtype)
    larger[: len(array)] = array
    return larger


def read_delimited(
    part: Part, sep: str | None = None, unneeded: Callable[[Grid], Bools] | None = None
) -> Grid:
    """`unneeded` tells from the first rows which columns of a long file to pass over."""
    blocks = text_blocks(part)
    _, head = next(blocks, (1, b""))
    if declared := _DECLARED.match(head):
        sep, head = sep or declared[1].decode(), head[declared.end() :]
    is_spmf = sep in (None, " ") and _is_spmf(head[:SAMPLE_BYTES])
    separator = " " if is_spmf else sep or _sniffed(part, head)
    splitter, remarks = _Splitter(part.name, separator), 0
    names: dict[int, str] = {}
    for at, (line, block) in enumerate(chain([(1, head)], blocks)):
        if is_spmf:
            names |= {int(key): name.decode().strip() for key, name in _ITEM_NAME.findall(block)}
            block, found = _REMARK.subn(b"", block)
            remarks += found
        if at == 1 and unneeded and separator != " ":
            (start := _Splitter(part.name, separator)).add(1, head)
            splitter.skipped = unneeded(start.grid())
        splitter.add(line, block)
    if splitter.unclosed:
        raise splitter.broken_quote()
    grid = splitter.grid()
    if separator == " " and _NUMBERS.fullmatch(" ".join(grid.items).encode()):
        grid = _numbered(part, grid, names, is_spmf)
    return grid.noting(f"{counted(remarks, 'comment')} left out") if remarks and not names else grid


def _is_spmf(head: bytes) -> bool:
    """Lines of numbers among remarks. Without the numbers, these could be hashtags."""
    rest = _REMARK.sub(b"", head)
    has_data = bool(rest.strip() or _ITEM_NAME.search(head))
    return len(rest) < len(head) and has_data and bool(_NUMBERS.fullmatch(rest))


def _numbered(part: Part, grid: Grid, names: dict[int, str], is_spmf: bool) -> Grid:
    if ("-1" in grid.items and "-2" in grid.items) or ":" in "".join(grid.items):
        raise FimbenchError(f"{part.name} holds SPMF sequences or utilities, and not itemsets.")
    if names:
        named = [names.get(int(cell), cell) if cell.isdecimal() else cell for cell in grid.items]
        grid = replace(grid, items=merge_equal(grid.ids, named))
    return replace(grid, is_fimi=is_spmf or part.ending in FIMI_ENDINGS)


def _sniffed(part: Part, head: bytes) -> str:
    """The separator that every line has equally often, or else that most lines have."""
    sample = head[: head.find(b"\n", SAMPLE_BYTES) + 1 or None].decode()
    if _NUMBERS.fullmatch(sample.encode()) and (" " in sample or "\t" not in sample):
        return " "
    lines = [line for line in _QUOTED.sub("_", sample).split("\n") if line.strip(" \t,;")]

    def fit(separator: str) -> tuple[bool, int]:
        counts = Counter(line.count(separator) for line in lines)
        usual, times = counts.most_common(1)[0] if counts else (0, 0)
        having = len(lines) - counts[0]
        is_even = usual > 0 and times >= 0.8 * len(lines)
        return is_even, len(lines) if is_even else having

    separator = max(SEPARATORS, key=fit)
    spaced = sum(" " in line.strip() for line in lines)
    is_csv = part.ending in (".csv", ".tsv")
    if fit(separator)[1] > (0 if is_csv else spaced // 10):
        return separator
    if is_csv and spaced:
        doubt = f"{part.name} has spaces in its lines, but no separator."
        raise ambiguous(doubt, ['sep="space" if they part items', 'sep="comma" if they do not'])
    return " " if spaced else ","
