"""Which reader takes a file or a Python object, and how parts are joined."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from fimbench.arrays import Bools
from fimbench.errors import FimbenchError, NoRows
from fimbench.io import files
from fimbench.io.assembling import concatenate, from_codes
from fimbench.io.formats.delimited import read_delimited
from fimbench.io.grids import Grid, join_grids
from fimbench.io.headers import split_header
from fimbench.io.hints import Hints
from fimbench.io.labels import plain
from fimbench.io.layouts import orders
from fimbench.io.tables import Table, distinct_names, from_grid, join_tables
from fimbench.io.weights import grades_of
from fimbench.phrases import listed
from fimbench.transactions import Transactions

Content = Grid | Table | Transactions  # a grid here has no header
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_part(part: files.Part, hints: Hints) -> Content:
    """One file, as it stands. Each format loads its libraries only when it is met."""
    with files.explained(part.name):
        start = part.file.peek(4096)
        if start.startswith(b"\xd0\xcf\x11\xe0") or part.ending in _WORKBOOKS:
            from fimbench.io.formats.excel import read_excel

            return read_excel(part, hints.sheet)
        if hints.sheet is not None:
            raise FimbenchError(f"{part.name} is not a workbook, so it has no sheets.")
        if start.startswith(b"PAR1\x15") or part.ending == ".parquet":
            from fimbench.io.formats.arrow import read_parquet

            return read_parquet(part)
        if part.ending == ".arff" or b"\n@attribute " in start[:4096].lower():
            from fimbench.io.formats.arff import read_arff

            return read_arff(part)
        is_json = not part.ending and start.startswith((b'{"', b"["))
        if is_json or part.ending in (".jsonl", ".ndjson", ".json"):
            from fimbench.io.formats.jsonl import read_json

            return read_json(part)
        return read_delimited(part, hints.sep, partial(_unneeded, hints=hints))


def _unneeded(head: Grid, hints: Hints) -> Bools:
    """Order lines often come with times and prices, whose many values are costly to keep."""
    try:
        header, body = split_header(head, hints)
        table = from_grid(body, header)
        found = header and hints.ignore is None and orders.recognise(table, hints)
    except FimbenchError:  # the whole file may settle it
        return np.zeros(0, np.bool_)
    if not header or not found:
        return np.zeros(0, np.bool_)
    needed = {column.name for column in found.used()}
    unneeded = [not (x in needed or orders.may_matter(x)) for x in distinct_names(header)]
    return np.trim_zeros(np.array(unneeded), "b")


def read_parts(parts: Iterable[files.Part], hints: Hints) -> Content:
    """Files with the same columns as one table, or files of baskets as one grid."""
    contents: list[Content] = []
    first: list[str] | None = None
    for part in parts:
        content = read_part(part, hints)
        if isinstance(content, Grid):
            if not content.items:  # cluster jobs leave empty parts
                continue
            later = replace(hints, header=hints.header or bool(first)) if first else hints
            with blamed(part.name):
                header, content = split_header(content, later)
                if first and header:
                    header = _matched(header, first)
            first = first or header
            content = content if header is None else from_grid(content, header)
        contents.append(content)
    return joined(contents)


def _matched(header: list[str], first: list[str]) -> list[str]:
    """A later part's names, as the first part spells them."""
    spelling = {plain(name): name for name in first}
    matched = [name if name in first else spelling.get(plain(name), name) for name in header]
    if 2 * len(set(matched) & set(first)) <= min(len(first), len(header)):
        raise FimbenchError(
            f"Its columns ({listed(header)}) are not the first file's ({listed(first)})."
        )
    return matched


def joined(contents: list[Any]) -> Content:
    kinds = set(map(type, contents))
    if len(kinds) != 1:
        raise FimbenchError("The parts are of different kinds.") if kinds else NoRows
    return {Grid: join_grids, Table: join_tables, Transactions: concatenate}[kinds.pop()](contents)  # type: ignore[operator]


@contextmanager
def blamed(name: object) -> Iterator[None]:
    try:
        yield
    except FimbenchError as error:
        raise type(error)(f"{name}: {error}") from None


def is_frame(source: Any) -> bool:
    """Whether this is a table or a matrix, and not a collection of rows."""
    if isinstance(source, np.ndarray):
        return source.ndim == 2 or bool(source.dtype.names)
    signs = ("iloc", "tocsr", "__arrow_c_stream__", "__arrow_c_array__")
    return isinstance(source, Transactions) or any(hasattr(source, sign) for sign in signs)


def read_frame(source: Any, hints: Hints) -> Content:
    if isinstance(source, Transactions):
        return source
    if hasattr(source, "tocsr"):
        return _from_matrix(source, hints)
    pandas = sys.modules.get("pandas")
    if isinstance(source, np.ndarray | list) or (
        pandas and isinstance(source, pandas.DataFrame | pandas.Series)
    ):
        import pandas as pd

        from fimbench.io.formats.frames import from_pandas

        return from_pandas(pd.DataFrame(source, copy=False))
    from fimbench.io.formats.arrow import from_arrow

    return from_arrow(source)


def _from_matrix(source: Any, hints: Hints) -> Transactions:
    """A SciPy matrix is one-hot, and its items are the numbers of its columns."""
    import pandas as pd

    if hints.layout not in (None, "onehot", "grades") or hints.columns or source.ndim != 2:
        raise FimbenchError('A sparse matrix has two axes, and layout="onehot" or layout="grades".')
    matrix = source.tocsr(copy=True)
    matrix.sum_duplicates()
    held = matrix.data > 0
    places, labels = pd.factorize(matrix.indices[held])
    codes, grades = np.full(len(held), -1, np.int32), None
    codes[held] = places
    if hints.layout == "grades":
        levels, which = np.unique(np.where(held, matrix.data, 1), return_inverse=True)
        grades = grades_of(which, levels.tolist(), "the matrix")
    return from_codes(
        matrix.indptr.astype(np.int64), codes, labels.tolist(), "sparse matrix", grades
    )
