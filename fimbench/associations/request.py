"""A question about rules, with its options checked."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fimbench.arrays import Bytes
from fimbench.associations.kernels.splitting import EITHER, LEFT, RIGHT
from fimbench.associations.measures import NAMES
from fimbench.errors import FimbenchError, unknown
from fimbench.itemsets import Itemsets
from fimbench.query import Labels

PRUNINGS = ("redundant", "significant")
UNLIMITED = 1 << 30


@dataclass(frozen=True)
class Request:
    """The options of `fimbench.rules`, which documents them. Its defaults ask for every rule."""

    min_confidence: float = 0.0
    min_lift: float = 0.0
    antecedent: Labels = None
    consequent: Labels = None
    include: Labels = None
    exclude: Labels = None
    max_antecedent: int = UNLIMITED
    max_consequent: int = UNLIMITED
    min_len: int = 2
    max_len: int = UNLIMITED
    top: int | None = None
    per_consequent: int | None = None
    by: str = "confidence"
    prune: tuple[str, ...] = ()
    alpha: float = 0.05
    measures: tuple[str, ...] = ()

    @property
    def longest(self) -> int:
        return min(self.max_len, self.max_antecedent + self.max_consequent)

    def sides(self, sets: Itemsets) -> Bytes:
        """Where each item may stand. A list fills its side alone; other items take the other."""
        lists = {LEFT: self.antecedent, RIGHT: self.consequent}
        named = {side: sets.ids_of(labels) for side, labels in lists.items() if labels is not None}
        sides = np.full(len(sets.items), EITHER - sum(named), np.uint8)
        for ids in named.values():
            sides[ids] = 0
        for side, ids in named.items():
            sides[ids] |= side
        if self.exclude is not None:
            sides[sets.ids_of(self.exclude)] = 0
        return sides


def lift_bar(value: object) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise FimbenchError(f"min_lift={value} must be a number, 0 or more, such as 1.5.")
    return number


def measure_name(name: str) -> str:
    """A measure's name as we spell it; mlxtend's have spaces."""
    spelled = str(name).strip().lower().replace(" ", "_")
    if spelled not in NAMES:
        raise unknown("measure", name, NAMES)
    return spelled


def measure_names(names: str | Iterable[str] | None) -> tuple[str, ...]:
    words = _words(names)
    return NAMES if "all" in words else tuple(map(measure_name, words))


def prunings(kinds: str | Iterable[str] | None) -> tuple[str, ...]:
    words = _words(kinds)
    for word in set(words) - set(PRUNINGS):
        raise unknown("way to prune:", word, PRUNINGS)
    return words


def _words(given: object) -> tuple[str, ...]:
    """The words of a list, or of text with commas."""
    several = isinstance(given, Iterable) and not isinstance(given, str)
    text = ",".join(map(str, given)) if several else str(given or "")  # type: ignore[call-overload]
    return tuple(word.strip().lower() for word in text.split(",") if word.strip())
