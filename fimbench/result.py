"""What every kind of result can do: slice, sort, convert, write and draw."""

from abc import ABC, abstractmethod
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from fimbench.arrays import Array
from fimbench.errors import unknown
from fimbench.itemsets import Itemsets
from fimbench.phrases import counted
from fimbench.transactions import Transactions

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from matplotlib.figure import Figure

Column = Array | Itemsets
ROWS_SHOWN = 10


class Result(ABC):
    """A table held as arrays.

    A subclass is a dataclass. Each of its fields that is an array or `Itemsets` has one entry for
    each row of the table; the other fields describe the whole.
    """

    __dataclass_fields__: ClassVar[dict[str, Any]]
    noun: ClassVar[str]  # what the rows are called, in the plural
    source: Transactions | None  # the data that was mined, where it is at hand

    @abstractmethod
    def columns(self) -> dict[str, Column]:
        """The table as users see it, derived columns included."""

    def stored(self) -> dict[str, Column]:
        """The fields that have an entry for each row."""
        return {
            name: value
            for name in self.__dataclass_fields__
            if type(value := getattr(self, name)) in (np.ndarray, Itemsets)
        }

    def __len__(self) -> int:
        return len(next(iter(self.stored().values())))

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self.stored().values())

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that this was mined from."""
        return () if self.source is None else self.source.files

    def __getitem__(self, which: Any) -> Self:
        """Some of the rows, chosen by a place, a slice, a mask or a list of places."""
        if isinstance(which, slice):
            chosen = np.arange(*which.indices(len(self)))
        else:
            chosen = np.atleast_1d(np.arange(len(self))[which])
        taken = {
            name: column.take(chosen) if isinstance(column, Itemsets) else column[chosen]
            for name, column in self.stored().items()
        }
        return replace(self, **taken)

    def column(self, name: str) -> Column:
        columns = self.columns()
        if name not in columns:
            raise unknown("column", name, columns)
        return columns[name]

    def sort(self, by: str = "count", *, descending: bool = True) -> Self:
        """The rows in the order of a column; sets are ordered by length. Ties keep their order."""
        column = self.column(by)
        key = column.lengths if isinstance(column, Itemsets) else column
        return self[np.argsort(-key if descending else key, kind="stable")]

    def to_pandas(self) -> "pd.DataFrame":
        """A DataFrame in which each set is a tuple of labels."""
        import pandas as pd

        columns = {
            name: pd.Series(column.to_tuples(), dtype=object, copy=False)
            if isinstance(column, Itemsets)
            else column.copy()
            for name, column in self.columns().items()
        }
        return pd.DataFrame(columns, copy=False)

    def to_arrow(self) -> "pa.Table":
        """An Arrow table that shares this result's memory."""
        import pyarrow as pa

        return pa.table(
            {
                name: column.to_arrow() if isinstance(column, Itemsets) else column
                for name, column in self.columns().items()
            }
        )

    def write(self, path: str | PathLike[str]) -> None:
        """Writes a file, in the format that the name's ending says."""
        from fimbench.io.writing import writer

        with writer(Path(path), self) as file:
            file.add(self)

    def plot(self, kind: str | None = None) -> "Figure":
        """A picture of the result, as a matplotlib figure."""
        from fimbench.report.pictures import plot

        return plot(self, kind)

    @classmethod
    def counted(cls, rows: int) -> str:
        return counted(rows, cls.noun.removesuffix("s"))

    def __repr__(self) -> str:
        title = self.counted(len(self))
        if not len(self):
            return title
        more = "\n..." if len(self) > ROWS_SHOWN else ""
        return f"{title}\n{self[:ROWS_SHOWN].to_pandas().to_string()}{more}"

    def _repr_html_(self) -> str:
        from fimbench.report.page import notebook_table

        return notebook_table(self)
