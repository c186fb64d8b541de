"""Questions that take several answers: a list in each cell, or a column for each option."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from fimbench.arrays import Array
from fimbench.io.labels import YES
from fimbench.surveys.cells import Cells
from fimbench.surveys.tables import is_blank

MOST_OPTIONS = 100
_STEM = re.compile(r"(.+?) - |(.+?) ?\[|(.+?): |(.+?)_+[^_]+$")
_INSTRUCTION = re.compile(r" \(?(please )?(select|check|tick) all that apply\W*$", re.IGNORECASE)
_MARKS = YES | {"checked", "selected"}


def split_lists(name: str, codes: Array, texts: list[str], worded: list[str]) -> Iterator[Cells]:
    """The options of a question whose cells list what was ticked, as in "Bus; Train"."""
    together = "".join(worded)
    separator = next((mark for mark in ";|," if mark in together), None)
    if separator is None:
        return
    cut = re.compile(rf" ?{re.escape(separator)} ?(?![^(]*\))")  # not inside brackets
    ticked = [[] if is_blank(text) else list(filter(None, cut.split(text))) for text in texts]
    lists = {tuple(options) for options in ticked if options}
    uses = Counter(option for options in lists for option in options)
    # Options come back in other company, but for what was typed under "Other".
    shared = sum(times > 1 for times in uses.values())
    if shared > MOST_OPTIONS or (len(lists) <= len(uses) and shared <= len(uses) / 2):
        return
    # The halves of "Yes, often" keep to their sides, and those of "Ann, Lee" always come in twos.
    firsts, laters = {each[0] for each in lists}, {later for each in lists for later in each[1:]}
    if separator == "," and (firsts.isdisjoint(laters) or len(set(map(len, lists))) == 1):
        return
    for option, _ in sorted(uses.most_common(MOST_OPTIONS)):
        recode = [(0 if option in options else 1) if options else -1 for options in ticked]
        yield Cells(name, name, np.array([*recode, -1])[codes], texts=[option], is_option=True)


def join_checklists(columns: list[Cells]) -> list[Cells]:
    """Survey tools give each option a column, which is blank where it was not ticked.

    Such a blank is a "no" from whoever ticked another option, and unknown from the rest.
    """
    checklists: dict[str, dict[int, str]] = {}
    for at, cells in enumerate(columns):
        if tick := _tick(cells):
            checklists.setdefault(tick[0], {})[at] = tick[1]
    joined = list(columns)
    for name, options in checklists.items():
        if len(options) > 1:
            unticked = np.where(np.any([columns[at].codes == 0 for at in options], axis=0), 1, -1)
            for at, option in options.items():
                codes = np.where(columns[at].codes == 0, 0, unticked)
                joined[at] = Cells(columns[at].column, name, codes, texts=[option], is_option=True)
    return joined


def _tick(cells: Cells) -> tuple[str, str] | None:
    """The question and the option, if the column holds nothing but one mark and blanks."""
    values = cells.values() if len(cells.numbers) + len(cells.texts) == 1 else []
    if not values or cells.is_option or cells.codes.min() == 0:
        return None
    if values[0] == cells.column:
        return "ticked", cells.column
    if not (stem := _STEM.match(cells.column)):
        return None
    question = stem[stem.lastindex or 0]
    option = cells.column[len(question) :].strip(" -[]:_")
    if values[0].casefold() in _MARKS or cells.numbers.any():
        return _INSTRUCTION.sub("", question), option
    return (_INSTRUCTION.sub("", question), values[0]) if values[0] in option else None
