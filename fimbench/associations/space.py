"""How many rules a search could have found: what a p-value has to be corrected for."""

import sys
from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np

from fimbench.arrays import Floats


@dataclass(frozen=True)
class Space:
    """The rules that can be made of some items, each held to a side or free."""

    left_items: int
    right_items: int
    free_items: int
    max_left: int
    max_right: int
    longest: int  # items in a rule

    def size(self, length: int) -> int:
        """The number of rules with this many items."""
        return sum(
            comb(self.free_items, moved)
            * comb(self.right_items, right - moved)
            * comb(self.left_items + self.free_items - moved, length - right)
            for right in range(max(length - self.max_left, 1), min(self.max_right, length - 1) + 1)
            for moved in range(max(right - self.right_items, 0), min(right, self.free_items) + 1)
        )

    @cached_property
    def tests(self) -> Floats:
        """Bonferroni's factor for a rule of each length, when the lengths share the risk equally.

        Rules that miss the thresholds count too: those that pass were picked for looking good.
        """
        sizes = (self.size(length) * (self.longest - 1) for length in range(self.longest + 1))
        return np.array([float(min(size, sys.float_info.max)) for size in sizes])
