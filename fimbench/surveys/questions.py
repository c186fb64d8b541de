"""Turns a column's cells into a question with a few answers, or says why it cannot be one."""

import re
from typing import NamedTuple

import numpy as np

from fimbench.arrays import Array, Bools, Ints
from fimbench.surveys.binning import find_edges, name_ranges, spell_number
from fimbench.surveys.cells import Cells

MOST_CODES = 11  # distinct whole numbers that stay as they are, as on a scale from 0 to 10
MOST_TEXTS = 300
FEW_TEXTS = 5  # so few distinct texts are never taken for free text
ROWS_A_RANGE = 40  # at least, where there are more than two ranges
MOST_RANGES = 4
_ID = re.compile(r"(^|[\W_])(?i:u?u?id|seqn)$|[a-z]I[dD]$|^(?i:id)[\W_]")


class Question(NamedTuple):
    column: str
    codes: Array  # int16: each row's answer; -1 is blank
    answers: dict[int, str]  # the labels of the codes that are worth a test


def as_question(cells: Cells, used: Bools, min_count: int) -> Question | str:
    """The question, or the reason why the column is left out. Only `used` rows count."""
    counts = cells.counts()
    if reason := _not_a_question(cells, counts):
        return reason
    codes, endings = _answers(cells, counts)
    given = np.bincount(codes[used] + 1, minlength=len(endings) + 1)[1:].tolist()
    answered = sum(given)
    answers = {
        code: cells.name + ending
        for code, ending in enumerate(endings)
        if min_count <= given[code] < answered
    }
    if answers:
        return Question(cells.column, codes.astype(np.int16), answers)
    return "always the same" if 0 < answered == max(given) else "too few answers"


def _not_a_question(cells: Cells, counts: Ints) -> str | None:
    numbers, texts, answered = len(cells.numbers), len(cells.texts), counts.sum()
    if numbers + texts > MOST_CODES and _ID.search(cells.name):
        return "ids"
    counts_up = numbers == answered > MOST_CODES and np.ptp(cells.numbers) < 1.2 * numbers
    if counts_up and _are_whole(cells.numbers):
        return "ids"
    worded = counts[numbers:].sum()
    if texts > MOST_TEXTS or (texts > max(FEW_TEXTS, worded / 2) and worded > answered / 10):
        return "free text"
    return None


def _answers(cells: Cells, counts: Ints) -> tuple[Array, list[str]]:
    """Each row's answer, and what follows the question's name in each answer's label."""
    texts, numbers = [f"={text}" for text in cells.texts], cells.numbers
    if cells.is_option:
        return cells.codes, [texts[0], f"!{texts[0]}"]
    if not len(numbers):
        return cells.codes, texts
    if len(numbers) <= (MOST_CODES if _are_whole(numbers) else MOST_RANGES + 1):
        starts = np.sort(numbers).tolist()
        edges, ranges = starts[1:], [f"={cells.spell(start)}" for start in starts]
    else:
        ordered = np.sort(np.repeat(numbers, counts[: len(numbers)]))
        whole = _are_whole(numbers) and cells.spell is spell_number
        edges = find_edges(ordered, min(max(len(ordered) // ROWS_A_RANGE, 2), MOST_RANGES))
        edges = np.unique(np.ceil(edges)).tolist() if whole else edges
        ranges = name_ranges(edges, whole, cells.spell)
    worded = [*range(len(ranges), len(ranges) + len(texts)), -1]
    recode = np.append(np.searchsorted(edges, numbers, "right"), worded).astype(np.int64)
    return recode[cells.codes], ranges + texts


def _are_whole(numbers: Array) -> bool:
    return bool((numbers == numbers.round()).all())
