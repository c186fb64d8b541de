"""The outcome to explain: "DEPRESSION=Yes", "PSQI>5", "PSQI:above:5" or a yes/no column."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fimbench.arrays import Bools
from fimbench.errors import FimbenchError, unknown
from fimbench.io.labels import NO, YES, number
from fimbench.phrases import listed
from fimbench.surveys.cells import Cells
from fimbench.surveys.tables import squeezed

# The words need no quotes in a shell, where PSQI>5 would write a file named 5.
_SIGNS = {
    "==": "=",
    "≠": "!=",
    "≥": ">=",
    "≤": "<=",
    ":not:": "!=",
    ":is:": "=",
    ":above:": ">",
    ":below:": "<",
    ":at_least:": ">=",
    ":at_most:": "<=",
}
_COMPARISONS = {">": np.greater, ">=": np.greater_equal, "<": np.less, "<=": np.less_equal}
_SIGN = re.compile("|".join([*_SIGNS, "[!<>]=|[<>=]"]), re.IGNORECASE)
_EXAMPLES = (
    "Write target=COLUMN=VALUE, or for numbers target=COLUMN:above:5 (or 'COLUMN>5' in quotes)."
)


class Target(NamedTuple):
    name: str
    sign: str  # empty for a yes/no column
    value: str

    def __str__(self) -> str:
        return "".join(self)


class Outcome(NamedTuple):
    cells: Cells  # what the target asks about
    cases: Bools  # the rows that have the outcome
    known: Bools  # the rows that have it or are known not to


def parse(target: object, names: Sequence[str]) -> Target:
    """Splits the target where the part before a sign is one of `names`, which may hold signs."""
    if target is None:
        raise FimbenchError(f"Factors need a target. {_EXAMPLES} Columns: {listed(names, 30)}.")
    text = squeezed(target)
    spelled = {name.casefold(): name for name in reversed(names)} | {name: name for name in names}
    cuts = [
        Target(text[: at.start()].strip(), at[0].lower(), text[at.end() :].strip())
        for at in _SIGN.finditer(text)
    ]
    readings = [Target(text, "", ""), *reversed(cuts)]
    for name, sign, value in readings:
        if found := spelled.get(name) or spelled.get(name.casefold()):
            return Target(found, _SIGNS.get(sign, sign), value)
    raise unknown("target column", readings[-1].name, names)


def outcome(target: Target, columns: Sequence[Cells]) -> Outcome:
    """Which rows have the outcome. A blank is neither a case nor a counterexample."""
    named = [cells for cells in columns if target.name in (cells.column, cells.name)]
    cells = _option(target, named) if named[0].is_option else named[0]
    judged = np.ones(len(cells.numbers) + len(cells.texts) + cells.is_option, bool)
    if cells.is_option:
        meets = np.array([True, False])
    elif target.sign in _COMPARISONS:
        if (limit := number(target.value)) is None or not len(cells.numbers):
            raise FimbenchError(f"target={target} compares numbers. {_holds(cells)}")
        judged[len(cells.numbers) :] = False
        meets = judged.copy()
        meets[judged] = _COMPARISONS[target.sign](cells.numbers, limit)
    else:
        meets = _equal(target, cells) if target.sign else _yes(cells)
    meets = meets != (target.sign == "!=")
    cases, known = (np.append(flags, False)[cells.codes] for flags in (meets, judged))
    if not 0 < cases.sum() < known.sum():
        raise FimbenchError(
            f"{'Every' if cases.any() else 'No'} row with an answer has {target}, so there is "
            f"nothing to compare. {_holds(cells)}"
        )
    return Outcome(cells, cases, known)


def _option(target: Target, options: list[Cells]) -> Cells:
    by_text = {cells.texts[0].casefold(): cells for cells in options}
    value = target.value.casefold()
    if len(options) == 1 and target.sign in ("", "=", "!=") and value in ("", *YES):
        return options[0]
    if target.sign not in ("=", "!=") or value not in by_text:
        raise unknown(f"option of {target.name}", target.value, (c.texts[0] for c in options))
    return by_text[value]


def _equal(target: Target, cells: Cells) -> Bools:
    """Which values the target names: one, or several as in "Often|Always"."""
    values = [value.casefold() for value in cells.values()]
    whole, meets = target.value.casefold(), np.zeros(len(values), bool)
    for wanted in [whole] if whole in values else map(str.strip, whole.split("|")):
        amount = None if wanted in values else number(wanted)
        spelled = wanted if amount is None else cells.spell(amount)
        if spelled in values:
            meets[values.index(spelled)] = True
        elif {spelled, *values} <= YES | NO:  # Survived=yes, where the file says 1
            meets |= _yes(cells) == (spelled in YES)
        else:
            raise FimbenchError(f"No row has {target.name}={wanted}. {_holds(cells)}")
    return meets


def _yes(cells: Cells) -> Bools:
    values = [value.casefold() for value in cells.values()]
    if not set(values) <= YES | NO:
        raise FimbenchError(f"Which {cells.name} is the outcome? {_holds(cells)} {_EXAMPLES}")
    return np.array([value in YES for value in values], bool)


def _holds(cells: Cells) -> str:
    values = [*map(cells.spell, np.sort(cells.numbers).tolist()), *cells.texts]
    return f"{cells.name} holds {listed(values, 12) or 'only blanks'}."
