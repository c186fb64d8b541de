"""The confidence that a rule has to beat to say something new."""

import numpy as np

from fimbench.arrays import Floats
from fimbench.associations.contingency import Tables
from fimbench.associations.family import Family
from fimbench.associations.kernels import simpler
from fimbench.associations.kernels.splitting import Batch
from fimbench.errors import FimbenchError

MOST_COMPARISONS = 1e11  # about ten minutes


def simpler_confidence(family: Family, rules: Batch, tables: Tables, exact: bool) -> Floats:
    """The highest confidence of a rule with the same consequent and a part of the antecedent.

    The empty antecedent counts. Unless `exact`, the first to reach the rule's own will do.
    """
    best = tables.right / tables.rows
    enough = np.ones(len(best)) if exact else tables.both / tables.left
    if exact:
        _check_size(family, rules)
    items = len(family.items) + 1
    roles, sides = np.empty(items, np.uint8), np.empty(items, np.uint8)
    walk = simpler.Walk(np.zeros(2, np.int64), np.empty(items, np.int64), roles, sides)
    while not family.step(simpler.raise_to_simpler, rules, enough, walk, best):
        pass
    return best


def _check_size(family: Family, rules: Batch) -> None:
    lengths = family.lengths(rules.lefts)
    if np.exp2(np.minimum(lengths, 64)).sum() > MOST_COMPARISONS:
        raise FimbenchError(
            "Improvement compares a rule with every part of its antecedent, and with up to "
            f"{lengths.max()} items there are too many. Try prune=redundant or max_antecedent=10."
        )
