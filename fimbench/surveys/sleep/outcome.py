"""A PSQI score as the target of a search for factors."""

from collections.abc import Mapping
from typing import NamedTuple

from fimbench.surveys.cells import Cells, of_numbers
from fimbench.surveys.sleep import form
from fimbench.surveys.sleep.scoring import POOR_ABOVE, score, summed
from fimbench.surveys.tables import Table
from fimbench.surveys.targets import Target

OPTION = "psqi_columns"  # by which users name columns


class Scored(NamedTuple):
    target: Target
    cells: dict[str, Cells]  # the score, and the typed answers as numbers
    inputs: set[str]  # the columns that the score was computed from
    notes: list[str]


def prepare(table: Table, target: Target, given: Mapping[str, str] | None) -> Scored:
    """Scores the table if the target is a PSQI score that it lacks. Other targets pass through."""
    is_score = target.name in form.SCORES
    if not is_score and form.TOTAL not in form.find_columns([target.name]):
        return Scored(target, {}, set(), [])
    found = form.find_columns(list(table.columns), given, OPTION)
    if target.name == form.POOR and target.name not in table.columns and not target.sign:
        target = Target(form.TOTAL, ">", str(POOR_ABOVE))
    keys = form.COMPONENTS.get(target.name, ("", found))[1]
    inputs = {column for key in keys for column in found.get(key, ())}
    if not form.has_questions(found) and not form.has_components(found):
        # Any survey may have a Q1, or ask for the hours of sleep.
        inputs = {column for column in inputs if "psqi" in column.casefold()}
    if target.name not in table.columns and len(found.get(target.name, ())) == 1:
        target = target._replace(name=found[target.name][0])
    if target.name in table.columns:
        return Scored(target, {}, inputs, [])
    sheet, components = score(table, found, OPTION)
    cells = {target.name: of_numbers(target.name, summed(components)[target.name])}
    for key in {"q1", "q2", "q3", "q4"} & set(sheet.columns):
        column, values = sheet.columns[key], sheet.values[key]
        # Bed times are counted from noon, so that 01:00 comes after 23:00.
        cells[column] = of_numbers(column, (values - 12) % 24 + 12 if key == "q1" else values)
        if key in ("q1", "q3"):
            cells[column].spell = _spell_clock
    return Scored(target, cells, inputs, sheet.notes())


def _spell_clock(hours: float) -> str:
    return "{:02}:{:02}".format(*divmod(round(60 * hours) % (24 * 60), 60))
