"""A table's PSQI answers as numbers, with an account of those that could not be read."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fimbench.arrays import Array, Bools, Floats
from fimbench.errors import FimbenchError
from fimbench.phrases import listed
from fimbench.surveys.sleep import answers, form
from fimbench.surveys.tables import Table, clipped, is_blank

LONGEST_IN_BED = 16  # hours; more is nearly always am and pm mixed up
TELLING_ROWS = 20  # enough for a column's values to show how it is coded
Reader = Callable[[str], float | None]
_OFTEN = answers.Scale(answers.FREQUENCY)
_TYPED: dict[str, Reader] = {
    "q1": answers.bed_time,
    "q2": answers.minutes_to_sleep,
    "q3": answers.rising_time,
    "q4": answers.hours_slept,
}
_READERS: dict[str, Reader] = {
    **_TYPED,
    "q5j_comment": len,
    "q6": answers.Scale(answers.QUALITY),
    "q9": answers.Scale(answers.PROBLEM),
}


class Unreadable(NamedTuple):
    row: int  # among the rows of answers, from 1
    question: str
    answer: str


class Sheet:
    """`values[key]` holds a question's answers, with NaN for the blank and the unreadable."""

    def __init__(self, table: Table, columns: Mapping[str, str], option: str) -> None:
        self.table, self.columns, self.option = table, columns, option
        self.unreadable: list[Unreadable] = []
        self.remarks: list[str] = []
        self.blank: dict[str, Bools] = {}
        self.values = {key: self._read(key) for key in columns}
        self._settle_codes()
        if "q1" in columns:
            self._settle_other_reason()
            self._check_times()
        self.unreadable.sort()

    @cached_property
    def efficiency(self) -> Floats:
        """The percentage of the time in bed that was slept."""
        # Rounded, because 5.85 of 9 hours is 65%, and as floats a hair less.
        return (100 * self.values["q4"] / self._hours_in_bed()).round(6)

    def _hours_in_bed(self) -> Floats:
        return (self.values["q3"] - self.values["q1"]).round(9) % 24

    def _read(self, key: str) -> Floats:
        codes, texts = self.table.texts(self.columns[key])
        read = _READERS.get(key, _OFTEN)
        blank = [*map(is_blank, texts), True]  # the code -1 picks the last
        distinct = [None if blank[at] else read(text) for at, text in enumerate(texts)]
        values = np.array([*distinct, None], float)[codes]
        self.blank[key] = np.array(blank)[codes]
        self._reject(np.isnan(values) & ~self.blank[key], key)
        self._check_column(key, values[~self.blank[key]], texts)
        if key in ("q2", "q4") and (dates := list(filter(answers.is_date, texts))):
            self.remarks.append(
                f"Read as ranges that a spreadsheet made dates of (6-7 becomes 7-Jun), in {key}: "
                f"{listed(dates, 12, None)}."
            )
        return values

    def _check_column(self, key: str, given: Floats, texts: list[str]) -> None:
        """Refuses a column that holds something else than its question asks for."""
        if len(given) < TELLING_ROWS or key not in form.QUESTIONS or key in form.OPTIONAL:
            return
        is_coded = key in _TYPED and set(texts) <= set("01234") and len(texts) > 2
        if is_coded or np.isnan(given).all():
            raise FimbenchError(
                f"Column {self.columns[key]!r} was taken for PSQI question {key} "
                f"({form.QUESTIONS[key][0]}), but it holds {listed(map(repr, texts), 4)}. "
                + form.advice(key, self.option)
            )

    def _reject(self, rows: Bools, *keys: str) -> None:
        """Lists an answer, or two that cannot both be right."""
        columns = [self.table.texts(self.columns[key]) for key in keys]
        for row in np.flatnonzero(rows).tolist():
            typed = " to ".join(texts[codes[row]] for codes, texts in columns)
            self.unreadable.append(Unreadable(row + 1, " to ".join(keys), typed))

    def _settle_codes(self) -> None:
        """Choices are coded 0 to 3. A 4 is a slip, unless no code in the whole table is 0."""
        coded = [key for key in self.columns if key not in (*_TYPED, "q5j_comment")]
        seen = {text[:1] for key in coded for text in self.table.texts(self.columns[key])[1]}
        all_values = np.array([self.values[key] for key in coded])
        if "4" in seen and (all_values == 4).any() and not (all_values == 0).any():
            self.remarks.append("The choices are coded 1 to 4 here, and were scored as 0 to 3.")
            self.values |= {key: self.values[key] - 1 for key in coded}
        for key in coded:
            self._reject(slips := self.values[key] == 4, key)
            self.values[key][slips] = np.nan

    def _settle_other_reason(self) -> None:
        """Question 5j counts as 0 where it, or the reason that goes with it, is blank."""
        if "q5j" not in self.columns:
            self.values["q5j"] = np.zeros(self.table.rows)
            return
        void = self.blank.pop("q5j") | self.blank.pop("q5j_comment", False)
        self.values["q5j"][void] = 0
        self.unreadable = [u for u in self.unreadable if u.question != "q5j" or not void[u.row - 1]]

    def _check_times(self) -> None:
        in_bed = self._hours_in_bed()
        impossible = (in_bed == 0) | (in_bed > LONGEST_IN_BED)
        self._reject(impossible, "q1", "q3")
        self.values["q1"][impossible] = self.values["q3"][impossible] = np.nan
        if len(rows := np.flatnonzero(self.efficiency > 100) + 1):
            self.remarks.append(
                "More sleep than time in bed, scored as full efficiency, "
                f"in rows {listed(rows, 12)}."
            )

    def problems(self) -> Array:
        """For each row, the answers that are missing from its total."""
        parts: dict[int, list[str]] = {}
        for row, key, answer in self.unreadable:
            parts.setdefault(row - 1, []).append(f"{key} unreadable: {answer!r}")
        for key, blank in self.blank.items():
            for row in np.flatnonzero(blank).tolist():
                parts.setdefault(row, []).append(f"{key} blank")
        problems = np.full(self.table.rows, "", object)
        problems[list(parts)] = ["; ".join(part) for part in parts.values()]
        return problems

    def describe_columns(self) -> str:
        """Forms differ in the order of the last four questions, so users should see our reading."""
        if "q1" not in self.columns:
            return f"Summed the components {listed(self.columns.values(), 7)}."
        last = (
            f"{form.QUESTIONS[k][0]} from {clipped(self.columns[k])!r}"
            for k in ("q6", "q7", "q8", "q9")
        )
        return f"Took {', '.join(last)}."

    def notes(self) -> list[str]:
        if not self.unreadable:
            return self.remarks
        shown = (f"row {row} {key} {clipped(answer)!r}" for row, key, answer in self.unreadable)
        some = listed(shown, 30, longest=None)
        return [*self.remarks, f"Unreadable PSQI answers, left unscored: {some}."]
