"""Bits of English that many messages share."""

from collections.abc import Iterable
from typing import SupportsInt


def counted(number: SupportsInt, noun: str) -> str:
    return f"{int(number):,} {noun}{'' if number == 1 else 's'}"


def listed(things: Iterable[object], most: int = 6, longest: int | None = 40) -> str:
    """The first few, on one line, and how many more there are."""
    every = list(things)
    shown = " ".join(", ".join(str(thing)[:longest] for thing in every[:most]).split())
    return shown + f" and {len(every) - most:,} more" * (len(every) > most)
