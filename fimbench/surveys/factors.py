"""`factors`: from a questionnaire to the answers that go with an outcome."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from fimbench import thresholds
from fimbench.arrays import Bools
from fimbench.associations.contingency import Tables, fisher_p, phi
from fimbench.errors import FimbenchError, unknown
from fimbench.itemsets import Itemsets, offsets_of
from fimbench.phrases import listed
from fimbench.surveys import targets
from fimbench.surveys.cells import Cells
from fimbench.surveys.findings import Factors
from fimbench.surveys.parsing import read_cells
from fimbench.surveys.questions import Question, as_question
from fimbench.surveys.search import Level, search
from fimbench.surveys.sleep.form import SCORES
from fimbench.surveys.sleep.outcome import prepare
from fimbench.surveys.sums import summands
from fimbench.surveys.tables import Table, clipped, load, squeezed

LEAST_ROWS = 5  # an answer that is rarer would only add to the correction
MOST_A_LENGTH = 10_000
LONGEST = 10


def factors(
    data: Any,
    target: str | None = None,
    *,
    exclude: Iterable[str] | str | None = None,
    max_len: int = 3,
    alpha: float | str = 0.05,
    min_support: float | str | None = None,
    min_count: int | None = None,
    top: int | None = None,
    psqi_columns: Mapping[str, str] | None = None,
    sheet: Any = None,
) -> Factors:
    """Finds the answers, and sets of answers, that go with an outcome, the surest first.

    data: a path or a DataFrame, with a row for each respondent and a column for each question.
    target: "DEPRESSION=Yes", "Mood=Low|Very low", "Age>=65", or the name of a yes/no column.
        "PSQI>5" and "poor_sleep" score raw PSQI answers first.
    exclude: columns to leave out.
    max_len: the most answers in a factor.
    alpha: the chance, at most, of reporting anything when no answer goes with the outcome.
    min_support, min_count: the least share or number of rows with a factor; by default 5 rows.
    top: keep the first k factors.
    psqi_columns: the PSQI columns whose names are not recognised, as {"q1": "Bed time"}.
    sheet: the sheet of a workbook.
    """
    if (max_len := thresholds.whole(max_len, "max_len")) > LONGEST:
        raise FimbenchError(
            f"max_len={max_len} is too long: a factor has at most {LONGEST} answers."
        )
    top = None if top is None else thresholds.whole(top, "top")
    table = load(data, sheet)
    scored = prepare(table, _parse(target, table), psqi_columns)
    columns = read_cells(table, scored.cells)
    cells, cases, known = targets.outcome(scored.target, [*columns, *scored.cells.values()])
    rows = int(known.sum())
    least = thresholds.threshold(min_support, min_count, rows) or LEAST_ROWS
    offered = [other for other in _without(columns, exclude) if other is not cells]
    questions, left_out = _questions(offered, known, least)
    run = partial(search, questions, cases, known, min_count=least)
    most = max(top or 0, MOST_A_LENGTH)
    levels = list(run(max_len=max_len, alpha=thresholds.share(alpha, "alpha"), most=most))
    # An option's blanks were told from its fellow options.
    fellows = {other.column for other in columns if other.name == cells.name}
    inputs = fellows | (scored.inputs or summands(cells, columns))
    found = _ranked(levels, questions, inputs)[:top]
    found.target, found.files = str(scored.target), table.files
    skipped = f"; {table.rows - rows:,} more rows do not say" * (rows < table.rows)
    found.notes = (
        f"{scored.target} in {cases.sum():,} of {rows:,} rows ({cases.sum() / rows:.1%}){skipped}.",
        *scored.notes,
        *left_out,
        *_search_notes(levels, [q.column for q in questions if q.column in inputs]),
        *(() if len(found) else [_nothing_found(questions, run)]),
    )
    return found


def _parse(target: str | None, table: Table) -> targets.Target:
    """A target names a column, a PSQI score, or a multi-select question that spans columns."""
    try:
        return targets.parse(target, [*table.columns, *SCORES])
    except FimbenchError:
        names = dict.fromkeys([*table.columns, *(cells.name for cells in read_cells(table, {}))])
        return targets.parse(target, list(names))


def _without(columns: list[Cells], exclude: Iterable[str] | str | None) -> list[Cells]:
    names = [exclude] if isinstance(exclude, str | int) else list(exclude or ())
    unwanted = {squeezed(name).casefold(): name for name in names}
    spellings = [{cells.column.casefold(), cells.name.casefold()} for cells in columns]
    for text in unwanted.keys() - set().union(*spellings):
        raise unknown("column", unwanted[text], (cells.column for cells in columns))
    return [c for c, known in zip(columns, spellings, strict=True) if known.isdisjoint(unwanted)]


def _questions(columns: list[Cells], used: Bools, least: int) -> tuple[list[Question], list[str]]:
    """The questions, and notes that name the columns that are none."""
    questions, reasons = [], dict[str, dict[str, None]]()
    for cells in columns:
        if isinstance(question := as_question(cells, used, least), Question):
            questions.append(question)
        elif not cells.is_option:
            reasons.setdefault(question, {})[cells.column] = None
    notes = [
        f"Left out ({reason}): {listed(map(clipped, names), 30, longest=None)}."
        for reason, names in reasons.items()
    ]
    if not questions:
        raise FimbenchError(" ".join(["No column is left that could be a factor.", *notes]))
    return questions, notes


def _ranked(levels: Sequence[Level], questions: list[Question], inputs: set[str]) -> Factors:
    """By p, and where that is too small for a float, by correlation. The target's inputs last."""
    labels = [label for question in questions for label in question.answers.values()]
    is_input = np.array([q.column in inputs for q in questions for _ in q.answers])
    lengths = np.concatenate([np.full(len(level.sets), level.sets.shape[1]) for level in levels])
    ids = np.concatenate([level.sets.ravel() for level in levels]).astype(np.int32)
    tables = Tables(*np.concatenate([level.tables for level in levels], axis=1))
    cases, counts, answered_cases, answered = (part.astype(np.int64) for part in tables)
    p = np.concatenate([level.p for level in levels])
    marked = np.concatenate([is_input[level.sets].any(axis=1) for level in levels])
    sets = Itemsets(offsets_of(lengths), ids, labels)
    found = Factors(sets, counts, cases, answered, answered_cases, p, marked, "", (), ())
    return found[np.lexsort((-phi(tables), lengths, p, marked))]


def _search_notes(levels: list[Level], inputs: list[str]) -> Iterable[str]:
    if inputs:
        yield (
            "The target was computed from "
            f"{listed(map(clipped, dict.fromkeys(inputs)), 7, longest=None)}. "
            "Factors that use these are marked in_target and come last: they describe the target, "
            "and do not explain it."
        )
    for length, level in enumerate(levels, 1):
        if level.capped:
            yield f"Only the surest factors of {length} answers are kept. A larger top= keeps more."
        if not level.exhaustive:
            yield (
                f"Of the {level.possible:,.0f} sets of {length} answers, those that extend the "
                "most promising shorter sets were tested. The correction counts them all."
            )


def _nothing_found(questions: list[Question], run: Callable[..., Iterable[Level]]) -> str:
    labels = [label for question in questions for label in question.answers.values()]
    # With alpha as large as the correction, every answer passes.
    (nearest,) = run(max_len=1, alpha=len(labels), most=1)
    note = f"None of the {len(labels):,} answers, alone or together, is beyond chance."
    for (answer,), p in zip(nearest.sets, fisher_p(nearest.tables), strict=True):
        note += f" The nearest is {labels[answer]}, with p = {p:.2g} before the correction."
    return note
