"""What the user says about the input, and how messages ask for more."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from fimbench.errors import FimbenchError, unknown

LAYOUTS = {
    "baskets": "each row lists its items",
    "orders": "each row is one item of an order",
    "onehot": "each column is an item, and a cell says whether or how many",
    "grades": "each column is an item, and a cell says how severe",
    "answers": "each cell is an answer, to be mined as column=value",
    "lists": "one column holds each row's items",
}
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Hints:
    """The options of `read` that settle how a table is understood."""

    layout: str | None = None
    id: Any = None
    item: Any = None
    quantity: Any = None
    severity: Any = None
    ignore: Any = None
    sheet: str | int | None = None
    sep: str | None = None
    item_sep: str | None = None
    header: bool | int | None = None
    row_weights: str | None = None  # a column

    def __post_init__(self) -> None:
        if self.layout is not None and self.layout not in list(LAYOUTS):
            raise unknown("layout", self.layout, LAYOUTS)
        for option in ("sep", "item_sep"):
            if (given := getattr(self, option)) is not None:
                object.__setattr__(self, option, _separator(given, option))
        if self.header is not None and (not isinstance(self.header, int) or self.header < 0):
            raise FimbenchError("header must be True, False, or the header's line number.")
        if self.header == 0 and self.header is not False:
            raise FimbenchError("Lines count from 1. Use header=1, or header=False for none.")

    @property
    def columns(self) -> list[Any]:
        """Every column that is named."""
        named = (self.id, self.item, self.quantity, self.severity, self.ignore, self.row_weights)
        return [name for names in named for name in several(names)]


NO_HINTS = Hints()


def several(names: Any) -> list[Any]:
    return [] if names is None else list(names) if isinstance(names, list | tuple) else [names]


def spelled(**options: Any) -> str:
    """Options as both a shell and Python take them."""
    return " ".join(
        f'{name}="{value}"' if isinstance(value, str) else f"{name}={value}"
        for name, value in options.items()
    )


def as_layout(layout: str) -> str:
    return f"{spelled(layout=layout)} if {LAYOUTS[layout]}"


def ambiguous(doubt: str, choices: Iterable[str]) -> FimbenchError:
    """The error for input that has more than one plausible reading."""
    return FimbenchError(f"{doubt} Add {'; or '.join(choices)}.")


def _separator(given: object, option: str) -> str:
    separator = _SEPARATOR_NAMES.get(str(given).lower(), str(given))
    if (
        len(separator) != 1
        or not separator.isascii()
        or separator in '"\r\0'
        or (separator, option) == ("\n", "sep")
    ):
        raise FimbenchError(f'{option} must be one character, "tab" or "space", not {given!r}.')
    return separator
