"""Errors that a user can mend. The command prints their message alone."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_CHOICES_LISTED = 15


class FimbenchError(ValueError):
    """Something in the input or the options is wrong; the message says what to do."""


class Unavailable(FimbenchError):
    """An algorithm cannot run here, for want of a package or a program. Sweeps skip it."""


class NoRows(FimbenchError):
    """A file is empty."""

    def __init__(self, message: str = "There are no rows in it.") -> None:
        super().__init__(message)


class TooManyResults(FimbenchError):
    """The result would not fit in memory or on the disk."""


def unknown(kind: str, name: object, known: Iterable[object]) -> FimbenchError:
    """The error for a name that is none of `known`, with the nearest one."""
    choices = {str(choice).casefold(): choice for choice in known}
    message = f"Unknown {kind} {name!r}."
    if nearest := get_close_matches(str(name).casefold(), choices, n=1):
        message += f" Did you mean {choices[nearest[0]]!r}?"
    elif 0 < len(choices) <= MOST_CHOICES_LISTED:
        message += f" Choose from: {', '.join(map(str, choices.values()))}."
    return FimbenchError(message)
