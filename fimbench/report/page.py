"""Results as HTML: a short table for notebooks, and one page that needs no other file."""

import base64
import math
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from fimbench.arrays import Array
from fimbench.itemsets import Itemsets
from fimbench.patterns import Patterns
from fimbench.report.notes import notes_of
from fimbench.report.page_parts import image, render
from fimbench.result import ROWS_SHOWN, Column, Result


def notebook_table(result: Result) -> str:
    """The first rows, and the result's notes."""
    columns = result[:ROWS_SHOWN].columns()
    return render(
        "notebook.html",
        title=result.counted(len(result)),
        names=columns,
        rows=list(zip(*map(_texts, columns.values()), strict=True)),
        more=max(len(result) - ROWS_SHOWN, 0),
        notes=getattr(result, "notes", ()),
    )


def write_page(result: Result, path: str | PathLike[str]) -> None:
    """The result's pictures, and all its rows in a table to search and sort."""
    from fimbench.report.pictures import KINDS, plot

    kinds = KINDS.get(result.noun, {}) if len(result) else {}
    pictures = [image(plot(result, kind), f"{result.noun}: {kind}") for kind in kinds]
    described = [] if result.source is None else [f"Data: {result.source.describe()}."]
    if result.source is not None:
        pictures.append(image(plot(result.source), "the most frequent items"))
    html = render(
        "result.html",
        title=" in ".join(
            [result.counted(len(result)), *(file.name for file in result.inputs[:1])]
        ),
        notes=[*described, *notes_of(result)],
        pictures=pictures,
        rows=len(result),
        columns=[_packed(name, column) for name, column in _best_first(result).columns().items()],
    )
    Path(path).write_text(html, encoding="utf-8", errors="replace")


def _best_first(result: Result) -> Result:
    """An order that the user chose, by `top` or by `sort`, is kept."""
    for column in result.columns().values():
        if isinstance(column, np.ndarray) and column.dtype.kind in "if" and _falls(column):
            return result
    if isinstance(result, Patterns):
        return result.sort("count")
    return result.ranked() if hasattr(result, "ranked") else result


def _falls(numbers: Array) -> bool:
    return bool((numbers[:-1] >= numbers[1:]).all() and (numbers[:-1] > numbers[1:]).any())


def _texts(column: Column) -> list[str]:
    if isinstance(column, Itemsets):
        return [" + ".join(map(str, labels)) for labels in column]
    return [_spell(value) for value in column.tolist()]


def _spell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, int | float):
        return str(value)
    return "" if math.isnan(value) else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _packed(name: str, column: Column) -> dict[str, Any]:
    """A column as the page's script takes it. Text travels as sets of one label each."""
    if isinstance(column, Itemsets):
        used = np.flatnonzero(np.bincount(column.ids))
        ids = np.searchsorted(used, column.sorted().ids)
        labels, offsets = [str(column.items[at]) for at in used.tolist()], column.offsets
    elif column.dtype.kind in "iuf":
        return {"name": name, "numbers": _array(column, "Float64")}
    else:
        distinct, ids = np.unique(np.array(_texts(column), object), return_inverse=True)
        labels, offsets = distinct.tolist(), np.arange(len(column) + 1)
    return {
        "name": name,
        "isSet": isinstance(column, Itemsets),
        "labels": labels,
        "offsets": _array(offsets, "Uint32"),
        "ids": _array(ids, "Uint16" if len(labels) <= 1 << 16 else "Uint32"),
    }


def _array(values: Array, kind: str) -> tuple[str, str]:
    """One of JavaScript's typed arrays: quicker to write and to load than JSON, and exact."""
    little_endian = values.astype(np.dtype(kind.lower()).newbyteorder("<"))
    return kind, base64.b64encode(little_endian.tobytes()).decode()
