"""A table of answers, and the distinct values of its columns: all parsing works on those."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from fimbench.arrays import Array
from fimbench.errors import FimbenchError
from fimbench.io.labels import FILLERS
from fimbench.io.reading import read_table

BLANKS = FILLERS - {"none"} | {"", "."}


@dataclass
class Table:
    columns: dict[str, "pd.Series"]
    rows: int
    files: tuple[Path, ...]
    notes: tuple[str, ...]  # whom to credit
    _texts: dict[str, tuple[Array, list[str]]] = field(default_factory=dict)

    def texts(self, name: str) -> tuple[Array, list[str]]:
        """A column's values as text, each once, and for each row a code into them or -1."""
        if name not in self._texts:
            codes, values = pd.factorize(self.columns[name].array)
            self._texts[name] = codes, [" ".join(str(value).split()) for value in values.tolist()]
        return self._texts[name]


def load(data: Any, sheet: Any) -> Table:
    frame = read_table(data, sheet=sheet)
    if frame.empty:
        raise FimbenchError("The table has no rows of answers.")
    columns = {" ".join(str(name).split()): column for name, column in frame.items()}
    if len(columns) < frame.shape[1]:
        raise FimbenchError("Two columns differ only in the spaces of their names: rename one.")
    files = (Path(data).expanduser(),) if isinstance(data, str | PathLike) else ()
    return Table(columns, len(frame), files, tuple(frame.attrs.get("notes", ())))


def is_blank(text: str) -> bool:
    """Whether a cell is empty, or holds what programs write for a missing value."""
    return text.casefold() in BLANKS


def listed(things: Iterable[object], most: int = 12) -> str:
    """The first few, and how many more there are."""
    texts = list(map(str, things))
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" * (len(texts) > most))
