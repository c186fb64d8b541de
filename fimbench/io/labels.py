"""What a cell means: a blank, a number, a yes or a no, or an item's label."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from itertools import count
from numbers import Real
from typing import Any

import numpy as np

from fimbench.arrays import Ids

YES = frozenset(["1", "true", "t", "yes", "y", "x", "✓", "wahr", "vrai", "ja", "oui", "sí"])
NO = frozenset(["0", "false", "f", "no", "n", "falsch", "faux", "nein", "non"])
# Only where a word cannot be an answer or an item do these stand for a blank.
FILLERS = frozenset(["na", "n/a", "#n/a", "nan", "<na>", "null", "none", "?", "-", "\\n"])

_INTEGER = r"(?:0|-?[1-9][0-9]{0,17})"  # "007" is a code, and not the number 7
_INTEGERS = re.compile(rf"(?:{_INTEGER}\0)*+")
_WHOLE = re.compile(rf"({_INTEGER})[.,]0+")
_FRACTION = re.compile(r"[0-9][.,][0-9]*[1-9]")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{2,4}")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?")


def new_index() -> defaultdict[Any, int]:
    """A mapping that gives each new key the next code."""
    return defaultdict(count().__next__)


def encode(values: Iterable[Any]) -> tuple[Ids, list[Any]]:
    """A code for each value, -1 for None, and the distinct values."""
    index = new_index()
    index[None] = -1
    return np.fromiter(map(index.__getitem__, values), np.int32), list(index)[1:]


def is_blank(value: Any) -> bool:
    """Whether a Python value is padding: None, NaN, pandas' NA or an empty string."""
    if isinstance(value, str):
        return not value.strip()
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def number(value: Any) -> float | None:
    """The number in a cell, with a decimal point or comma."""
    if isinstance(value, str):
        text = unicodedata.normalize("NFKC", value)
        return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
    return float(value) if isinstance(value, Real | Decimal | np.bool_) else None


def is_date(value: Any) -> bool:
    return bool(_DATE.match(str(value)))


def amount(value: Any) -> float | None:
    """How many of an item a cell stands for: a number, 1 for a yes, 0 for a no or a filler."""
    word = value.strip().casefold() if isinstance(value, str) else None
    return 1 if word in YES else 0 if word in NO or word in FILLERS else number(value)


def from_text(cells: Sequence[str]) -> list[Any]:
    """Labels for cells of text: integers if all are, and text otherwise.

    "1.0" is "1", except among codes such as 250.0 and 250.01, where every digit counts.
    """
    joined = "\0".join([*cells, ""])
    if _INTEGERS.fullmatch(joined):
        return list(map(int, cells))
    if (".0" in joined or ",0" in joined) and not any(
        map(_FRACTION.search, filter(_NUMBER.fullmatch, cells))
    ):
        whole = [match[1] if (match := _WHOLE.fullmatch(cell)) else cell for cell in cells]
        if whole != cells:
            return from_text(whole)
    return list(cells)


def in_order(labels: Collection[Any]) -> list[Any]:
    """Sorted. Labels that cannot be compared go numbers first, then by how they print."""
    try:
        if not isinstance(next(iter(labels), None), frozenset):  # which compare by inclusion
            return sorted(labels)
    except TypeError:
        pass
    return sorted(labels, key=lambda x: (0, x, "") if isinstance(x, Real) else (1, str(x), repr(x)))


def plain(name: object) -> str:
    """A name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", str(name).casefold())


def look_alikes(labels: Sequence[Any]) -> list[str]:
    """Labels that differ only in letter case, width or a full stop, as "Milk / milk"."""
    if not labels or set(map(type, labels)) != {str}:
        return []
    text = unicodedata.normalize("NFKC", "\0".join([*labels, ""])).casefold()
    keys = text.replace(".\0", "\0").split("\0")
    if len(set(keys)) == len(keys):
        return []
    groups = defaultdict(list)
    for key, label in zip(keys, labels, strict=False):
        groups[key].append(label)
    return [" / ".join(group) for key, group in groups.items() if len(group) > 1 and len(key) > 1]
