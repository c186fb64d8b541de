"""mlxtend's `null_values=True`: a row with a blank in a set's columns does not count for it."""

import numpy as np

from fimbench.arrays import Array, Floats, Ints
from fimbench.associations.contingency import quietly
from fimbench.associations.family import count_sets
from fimbench.associations.measures import measure
from fimbench.associations.ruleset import Rules
from fimbench.io.assembling import from_pairs
from fimbench.itemsets import Itemsets
from fimbench.mlxtend.onehot import Cells


class Blanks:
    """Each column as two items: i for "is true", and `width + i` for "is known"."""

    def __init__(self, cells: Cells) -> None:
        height, self.width = cells.shape
        table = np.zeros((height, 2 * self.width), np.bool_)
        table[:, self.width :] = True
        table[cells.rows, cells.columns + self.width * cells.blank] = ~cells.blank
        rows, items = np.nonzero(table)
        self.data = from_pairs(height, rows, items, range(2 * self.width), "one-hot")

    def supports(self, sets: Itemsets) -> Floats:
        return count_sets(self.data, sets) / np.maximum(count_sets(self.data, self._known(sets)), 1)

    def rare_columns(self, min_support: float) -> list[int]:
        singles = Itemsets(np.arange(self.width + 1), np.arange(self.width), ())
        return np.flatnonzero(self.supports(singles) < min_support).tolist()

    @quietly
    def metrics(self, rules: Rules) -> dict[str, Array]:
        """Those that blanks change: confidence is among the rows where the other side is known."""
        lefts, rights, tables = rules.antecedents, rules.consequents, rules.tables()
        known_lefts, known_rights = self._known(lefts), self._known(rights)
        both = self._rows_with(lefts, rights)
        forward = both / self._rows_with(lefts, known_rights)
        backward = both / self._rows_with(known_lefts, rights)
        adjusted = tables._replace(left=tables.both / forward)
        return {name: measure(name, adjusted) for name in ("lift", "conviction", "certainty")} | {
            "confidence": forward,
            "kulczynski": (forward + backward) / 2,
            "representativity": self._rows_with(known_lefts, known_rights) / len(self.data),
        }

    def _known(self, sets: Itemsets) -> Itemsets:
        return Itemsets(sets.offsets, sets.ids.astype(np.int32) + self.width, ())

    def _rows_with(self, first: Itemsets, second: Itemsets) -> Ints:
        ids = np.insert(first.ids, np.repeat(first.offsets[1:], second.lengths), second.ids)
        return count_sets(self.data, Itemsets(first.offsets + second.offsets, ids, ()))
