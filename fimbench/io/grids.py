"""A text file or a sheet as it stands, before anything is known about its header."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fimbench import ragged
from fimbench.arrays import Ids, Ints
from fimbench.io.kernels.rows import renumber
from fimbench.io.labels import encode
from fimbench.itemsets import Itemsets, offsets_of

_INVISIBLE = re.compile("[\ufeff\u200b]")


@dataclass(eq=False, repr=False)
class Grid(Itemsets):
    """Rows of cells. `items` are the distinct cells, and a blank is -1."""

    items: Sequence[Any]
    is_text: bool = True  # or else the cells are Python values, to be kept as they are
    is_fimi: bool = False  # known to be baskets of item numbers
    notes: tuple[str, ...] = ()

    def row(self, at: int) -> list[Any]:
        """The cells of a row, with "" for a blank."""
        codes = self.ids[self.offsets[at] : self.offsets[at + 1]].tolist()
        return [self.items[code] if code >= 0 else "" for code in codes]

    def filled(self) -> Ints:
        """How many cells of each row are not blank."""
        marked, held = np.ones(len(self.items) + 1, np.bool_), np.empty(len(self), np.int64)
        marked[-1] = False
        ragged.count_marked(self.offsets, self.ids, marked, held)
        return held

    def below(self, start: int) -> "Grid":
        """The rows from this one on, in the same memory."""
        first = self.offsets[start]
        return replace(self, offsets=self.offsets[start:] - first, ids=self.ids[first:])

    def take(self, chosen: Ints) -> "Grid":
        rows = super().take(chosen)
        return replace(self, offsets=rows.offsets, ids=rows.ids)

    def noting(self, *notes: str) -> "Grid":
        return replace(self, notes=(*self.notes, *notes))


def tidied(text: str) -> str:
    """Text in the one spelling that looks like this."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFC", text)).replace("\xa0", " ").strip()


def merge_equal(codes: Ids, cells: list[Any]) -> list[Any]:
    """Gives equal cells one code and empty ones none, in place. Returns the distinct cells."""
    new_codes, distinct = encode(None if cell == "" else cell for cell in cells)
    if len(distinct) < len(cells):
        codes[:] = np.append(new_codes, np.int32(-1))[codes]
    return distinct


class Renumbering:
    """Cuts a large vocabulary down to what some codes use, in the time of those codes alone."""

    def __init__(self, cells: Sequence[Any]) -> None:
        self.cells = np.fromiter(cells, object, len(cells))
        self.new_code, self.old_codes = np.full((2, len(cells)), -1, np.int32)

    def apply(self, codes: Ids) -> list[Any]:
        """Renumbers in place, and returns the cells in use."""
        return self.cells[self.old_codes[: renumber(codes, self.new_code, self.old_codes)]].tolist()


def join_grids(grids: list[Grid]) -> Grid:
    if len(grids) == 1:
        return grids[0]
    firsts = offsets_of(np.array([len(grid.items) for grid in grids])).tolist()
    shifted = (np.where(g.ids < 0, -1, g.ids + at) for g, at in zip(grids, firsts, strict=False))
    ids = np.concatenate(list(shifted))
    cells = merge_equal(ids, [cell for grid in grids for cell in grid.items])
    offsets = offsets_of(np.concatenate([grid.lengths for grid in grids]))
    notes = tuple(dict.fromkeys(note for grid in grids for note in grid.notes))
    return replace(grids[0], offsets=offsets, ids=ids, items=cells, notes=notes)
