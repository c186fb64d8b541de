"""A table of answers, and the distinct values of its columns: all parsing works on those."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fimbench.arrays import Array
from fimbench.errors import FimbenchError
from fimbench.io.files import find
from fimbench.io.labels import FILLERS
from fimbench.io.reading import read_table
from fimbench.transactions import Transactions

BLANKS = FILLERS - {"none"} | {"", "."}


@dataclass
class Table:
    columns: dict[str, "pd.Series"]
    rows: int
    files: tuple[Path, ...]
    _texts: dict[str, tuple[Array, list[str]]] = field(default_factory=dict)

    def texts(self, name: str) -> tuple[Array, list[str]]:
        """A column's values as text, each once, and for each row a code into them or -1."""
        if name not in self._texts:
            column = self.columns[name]
            try:
                codes, values = pd.factorize(column.array)
            except TypeError:  # lists of ticked options, which cannot be hashed
                codes, values = pd.factorize(column.map(_joined, na_action="ignore"))
            self._texts[name] = codes, list(map(squeezed, values.tolist()))
        return self._texts[name]


def load(data: Any, sheet: Any) -> Table:
    """From a path, a DataFrame, or what `fimbench.read` made of a table of answers."""
    if isinstance(data, Transactions):
        frame, files = _unstacked(data.unweighted()), data.files
    elif isinstance(data, pd.DataFrame) and len(set(map(squeezed, data))) == data.shape[1]:
        frame, files = data, ()  # spaces are dropped later, from the distinct values alone
    else:
        frame = read_table(data, sheet=sheet)
        files = tuple(find(Path(data))) if isinstance(data, str | PathLike) and data != "-" else ()
    if frame.empty:
        raise FimbenchError("The table has no rows of answers.")
    columns = {squeezed(name): column for name, column in frame.items()}
    if len(columns) < frame.shape[1]:
        raise FimbenchError("Two columns differ only in the spaces of their names: rename one.")
    return Table(columns, len(frame), files)


def _unstacked(data: Transactions) -> pd.DataFrame:
    """The table whose cells became the items `question=answer`."""
    if data.layout != "answers":
        raise FimbenchError(
            f"This data holds {data.layout}, not answers. Pass the table itself, or for what goes "
            "with an item use rules with consequent=."
        )
    pairs = np.array([str(label).split("=", 1) for label in data.items], object).reshape(-1, 2)
    places, names = pd.factorize(pairs[:, 0])
    cells = np.full((len(data), len(names)), None)
    cells[np.repeat(np.arange(len(data)), data.lengths), places[data.ids]] = pairs[data.ids, 1]
    return pd.DataFrame(cells, columns=names, dtype=object)


def _joined(cell: Any) -> str:
    return ";".join(map(str, cell)) if pd.api.types.is_list_like(cell) else str(cell)


def squeezed(value: object) -> str:
    """Text with single spaces, and none at its ends."""
    return " ".join(str(value).split())


def is_blank(text: str) -> bool:
    """Whether a cell is empty, or holds what programs write for a missing value."""
    return text.casefold() in BLANKS


def clipped(text: str, letters: int = 50) -> str:
    """Long headings differ at either end, so the middle goes."""
    half = letters // 2
    return text if len(text) <= letters else f"{text[: half - 3]}...{text[-half:]}"
