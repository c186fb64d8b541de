"""The seven components and the total, by Pittsburgh's scoring sheet of 2005."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from fimbench.arrays import Array, Floats, Ints
from fimbench.result import Column, Result
from fimbench.surveys.sleep import form
from fimbench.surveys.sleep.sheet import Sheet, Unreadable
from fimbench.surveys.tables import Table, load

if TYPE_CHECKING:
    import pandas as pd

POOR_ABOVE = 5


@dataclass(eq=False, repr=False)
class Scores(Result):
    """PSQI scores, one row for each row of answers. NaN is a score that could not be given."""

    noun = "PSQI records"

    places: Ints  # among the rows of answers, from 1
    names: Array  # the cells of the table's first column
    components: Floats  # (rows, 7)
    problems: Array  # why a row has no total
    name_column: str | None  # None if the first column is a part of the PSQI
    unreadable: tuple[Unreadable, ...]
    notes: tuple[str, ...]
    files: tuple[Path, ...]
    source: None = None

    @property
    def inputs(self) -> tuple[Path, ...]:
        return self.files

    def columns(self) -> dict[str, Column]:
        named = {} if self.name_column is None else {self.name_column: self.names}
        return {"row": self.places, **named, **summed(self.components), "problem": self.problems}


def psqi(
    data: "str | PathLike[str] | pd.DataFrame",
    *,
    columns: Mapping[str, str] | None = None,
    sheet: Any = None,
) -> Scores:
    """Scores the Pittsburgh Sleep Quality Index from raw answers, or from its seven components.

    An answer that cannot be read is listed in `unreadable`, and what depends on it stays NaN.

    columns: the column of each question whose name is not recognised, as {"q1": "Bed time"}.
    sheet: the sheet of a workbook.
    """
    table = load(data, sheet)
    found = form.find_columns(list(table.columns), columns, "columns")
    answers, components = score(table, found, "columns")
    first = next(iter(table.columns))
    return Scores(
        np.arange(1, table.rows + 1),
        table.columns[first].astype("string").fillna("").to_numpy(object),
        components,
        answers.problems(),
        None if first in (*answers.columns.values(), *form.SCORES, "row", "problem") else first,
        tuple(answers.unreadable),
        (answers.describe_columns(), *answers.notes()),
        table.files,
    )


def score(table: Table, found: Mapping[str, list[str]], option: str) -> tuple[Sheet, Floats]:
    """The answers that were read, and their components. `option` is how users name columns."""
    if form.has_components(found) and not form.has_questions(found):
        sheet = Sheet(table, {key: found[key][0] for key in form.COMPONENTS}, option)
        return sheet, np.column_stack(list(sheet.values.values()))
    sheet = Sheet(table, form.question_columns(found, option), option)
    return sheet, _components(sheet.values, sheet.efficiency)


def summed(components: Floats) -> dict[str, Floats]:
    """Every score by its name."""
    total = components.sum(axis=1)
    named = dict(zip(form.COMPONENTS, components.T, strict=True))
    return {form.TOTAL: total, form.POOR: passed(total, POOR_ABOVE), **named}


def _components(q: Mapping[str, Floats], efficiency: Floats) -> Floats:
    disturbances = np.sum([q[key] for key in form.COMPONENTS["sleep_disturbance"][1]], axis=0)
    scores = (
        q["q6"],
        passed(passed(q["q2"], 15, 30, 60) + q["q5a"], 0, 2, 4),
        passed(-q["q4"], -7, -6, -5),
        passed(-efficiency, -85, -75, -65),
        passed(disturbances, 0, 9, 18),
        q["q7"],
        passed(q["q8"] + q["q9"], 0, 2, 4),
    )
    return np.column_stack(scores)


def passed(values: Floats, *limits: float) -> Floats:
    """How many of the rising limits each value exceeds. NaN stays NaN."""
    return np.where(np.isnan(values), np.nan, np.searchsorted(limits, values))
