"""How labels and sets are spelled in a cell."""

import re
from collections.abc import Iterable
from typing import Any

from fimbench.io.labels import number

OPEN, PARTING, CLOSE = "{", ", ", "}"  # the brace also keeps a spreadsheet from seeing a formula
_UNCLEAR_IN_A_SET = re.compile(r'[,{}"\r\n]|^\s|\s$|^$')
_FORMULA = re.compile(r"\s*[-+=@]|[\t\r]")


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def members(labels: Iterable[Any], unclear: re.Pattern[str] = _UNCLEAR_IN_A_SET) -> list[str]:
    """The labels as text, quoted where they could be taken for several."""
    return [quoted(text) if unclear.search(text) else text for text in map(str, labels)]


def inert(text: str) -> str:
    """Text that a spreadsheet will not run."""
    return f"'{text}" if _FORMULA.match(text) and number(text) is None else text
