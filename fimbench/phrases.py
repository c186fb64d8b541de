"""Bits of English that many messages share."""

from collections.abc import Iterable
from typing import SupportsInt


def counted(number: SupportsInt, noun: str) -> str:
    return f"{int(number):,} {noun}{'' if number == 1 else 's'}"


def listed(things: Iterable[object], most: int = 6, longest: int | None = 40) -> str:
    """The first few, on one line, and how many more there are."""
    texts = list(map(str, things))
    shown = " ".join(", ".join(text[:longest] for text in texts[:most]).split())
    return shown + f" and {len(texts) - most:,} more" * (len(texts) > most)
