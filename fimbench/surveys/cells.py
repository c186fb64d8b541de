"""What the cells of a column hold: numbers, texts, or the ticks of a multi-select question."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from fimbench.arrays import Array, Floats, Ints
from fimbench.io.labels import YES, number
from fimbench.surveys.binning import spell_number
from fimbench.surveys.tables import Table, is_blank

MOST_OPTIONS = 100
FEW = 50  # distinct values, up to which parsing them one by one is quick
_UNITS = str.maketrans("", "", "$€£% ")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_CODE = re.compile(r"0\d\d+")  # such as a postcode
_STEM = re.compile(r"(.+?) - |(.+?) ?\[|(.+?): |(.+?)_+[^_]+$")
_INSTRUCTION = re.compile(r" \(?(please )?(select|check|tick) all that apply\W*$", re.IGNORECASE)
_MARKS = YES | {"checked", "selected"}


@dataclass
class Cells:
    """Row `r` holds value number `codes[r]` of the numbers followed by the texts; -1 is blank."""

    column: str  # the heading in the table
    name: str  # the question: for an option, what its headings share
    codes: Array
    numbers: Floats = field(default_factory=lambda: np.empty(0))
    texts: list[str] = field(default_factory=list)
    is_option: bool = False  # of a multi-select question: code 0 is a tick, and 1 is none
    spell: Callable[[float], str] = spell_number

    def values(self) -> list[str]:
        return [*map(self.spell, self.numbers.tolist()), *self.texts]

    def counts(self) -> Ints:
        """How many rows hold each value."""
        return np.bincount(self.codes + 1, minlength=len(self.numbers) + len(self.texts) + 1)[1:]

    def row_numbers(self) -> Floats:
        """Each row's number, or NaN."""
        return np.append(self.numbers, np.full(len(self.texts) + 1, np.nan))[self.codes]


def read_cells(table: Table, skip: dict[str, Cells]) -> list[Cells]:
    """Every column, with a multi-select question as one `Cells` for each option.

    `skip` holds the columns that have been read already.
    """
    read = ([skip[name]] if name in skip else _read(table, name) for name in table.columns)
    return _join_checklists([cells for column in read for cells in column])


def of_numbers(name: str, values: Floats) -> Cells:
    codes, numbers = pd.factorize(np.where(np.isinf(values), np.nan, values))
    return Cells(name, name, codes, numbers)


def _read(table: Table, name: str) -> list[Cells]:
    column = table.columns[name]
    if column.dtype.kind in "iuf":
        return [of_numbers(name, column.to_numpy(float, na_value=np.nan))]
    codes, texts = table.texts(name)
    numbers = _numbers(texts)
    worded = {at: texts[at] for at in np.flatnonzero(np.isnan(numbers)).tolist()}
    worded = _without_blanks(worded)
    if options := list(_split(name, codes, texts, list(worded.values()))):
        return options
    recode = np.full(len(texts) + 1, -1)
    numeric = np.flatnonzero(~np.isnan(numbers))
    recode[numeric], distinct = pd.factorize(numbers[numeric])
    # "yes" and "Yes" are one answer, in the spelling that more rows have.
    counts, spellings = np.bincount(codes + 1, minlength=len(texts) + 1)[1:].tolist(), {}
    for at in sorted(worded, key=lambda at: (texts[at].casefold(), -counts[at], texts[at])):
        spellings.setdefault(texts[at].casefold(), texts[at])
        recode[at] = len(distinct) + len(spellings) - 1
    return [Cells(name, name, recode[codes], distinct, list(spellings.values()))]


def _numbers(texts: list[str]) -> Floats:
    """The number in each text, or NaN."""
    if any(map(_CODE.fullmatch, texts[:FEW])):
        return np.full(len(texts), np.nan)
    if len(texts) > FEW:
        with suppress(pa.ArrowInvalid):
            numbers = pa.array(texts).cast(pa.float64()).to_numpy()
            return np.where(np.isinf(numbers), np.nan, numbers)
    bare = [
        text.translate(_UNITS) if text[:1] in "$€£" or text[-1] in "€%" else text for text in texts
    ]
    commas = [text for text in bare if "," in text and not re.search("[^-.,0-9]", text)]
    if commas and all(map(_THOUSANDS.fullmatch, commas)):
        bare = [text.replace(",", "") for text in bare]
    return np.array(list(map(number, bare)), float)


def _without_blanks(worded: dict[int, str]) -> dict[int, str]:
    """NA is missing, but not among codes such as EU and SA; nor is "-" where there is a "+"."""
    given = [text for text in worded.values() if not is_blank(text)]
    are_codes = len(given) > 1 and all(len(t) == 2 and t.isupper() and t != "NO" for t in given)
    meant = {"NA" if are_codes else None, "-" if "+" in given else None}
    return {at: text for at, text in worded.items() if text in meant or not is_blank(text)}


def _split(name: str, codes: Array, texts: list[str], worded: list[str]) -> Iterator[Cells]:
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


def _join_checklists(columns: list[Cells]) -> list[Cells]:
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
