"""What the cells of a column hold: numbers, texts, or the ticks of one option."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from fimbench.arrays import Array, Floats, Ints
from fimbench.surveys.binning import spell_number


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


def of_numbers(name: str, values: Floats) -> Cells:
    codes, numbers = pd.factorize(np.where(np.isinf(values), np.nan, values))
    return Cells(name, name, codes, numbers)
