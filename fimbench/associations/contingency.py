"""Statistics of 2x2 tables, for many tables at once. They equal SciPy's.

A division by zero gives infinity, or NaN for 0/0, and no warning.
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fimbench.arrays import Floats
from fimbench.associations.kernels.fisher import fisher
from fimbench.errors import unknown

CORRECTIONS = ("bonferroni", "holm", "fdr")
TABLES_A_STEP = 1 << 16  # Ctrl-C is noticed between steps

quietly = np.errstate(divide="ignore", invalid="ignore", over="ignore")


class Tables(NamedTuple):
    """Of `rows` rows, `left` have a condition, `right` have an outcome, and `both` have both."""

    both: Floats
    left: Floats
    right: Floats
    rows: Floats

    @classmethod
    def of(cls, both: ArrayLike, left: ArrayLike, right: ArrayLike, rows: ArrayLike) -> "Tables":
        """From counts, or arrays of them. They become floats, whose products cannot overflow."""
        counts = (np.asarray(count, np.float64) for count in (both, left, right, rows))
        return cls(*np.broadcast_arrays(*map(np.atleast_1d, counts)))

    @property
    def cells(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Both, only the condition, only the outcome, and neither."""
        both, left, right, rows = self
        return both, left - both, right - both, rows - left - right + both

    @property
    def excess(self) -> Floats:
        """`rows` times the overlap beyond what chance would give."""
        return self.both * self.rows - self.left * self.right


class Estimate(NamedTuple):
    """A ratio and its confidence interval."""

    value: Floats
    low: Floats
    high: Floats


def fisher_p(tables: Tables, *, two_sided: bool = False) -> Floats:
    """Fisher's exact p. One-sided, it is the chance of an overlap at least this large."""
    both, left, right, rows = (count.astype(np.int64) for count in tables)
    p = np.empty(len(both))
    for start in range(0, len(p), TABLES_A_STEP):
        part = slice(start, start + TABLES_A_STEP)
        fisher(both[part], left[part], right[part], rows[part], two_sided, p[part])
    return p


@quietly
def phi(tables: Tables) -> Floats:
    """The correlation of condition and outcome; 0 where either is in every row or in none."""
    _, left, right, rows = tables
    spread = left * (rows - left) * (right * (rows - right))
    return np.where(spread == 0, 0.0, tables.excess / np.sqrt(spread))


def chi_squared(tables: Tables) -> Floats:
    """Pearson's statistic, with no continuity correction."""
    return tables.rows * phi(tables) ** 2


def chi_squared_p(tables: Tables) -> Floats:
    from scipy.special import erfc

    return erfc(np.sqrt(chi_squared(tables) / 2))


@quietly
def relative_risk(tables: Tables, level: float = 0.95) -> Estimate:
    """The outcome's rate with the condition over its rate without, with Katz's interval."""
    both, left, right, rows = tables
    variance = 1 / both - 1 / left + 1 / (right - both) - 1 / (rows - left)
    return _estimate(both * (rows - left) / (left * (right - both)), variance, level)


@quietly
def odds_ratio(tables: Tables, level: float = 0.95) -> Estimate:
    """The sample odds ratio, with Woolf's interval."""
    a, b, c, d = tables.cells
    value, low, high = _estimate(a * d / (b * c), 1 / a + 1 / b + 1 / c + 1 / d, level)
    undefined = np.isnan(value)
    return Estimate(value, np.where(undefined, 0.0, low), np.where(undefined, np.inf, high))


def _estimate(ratio: Floats, log_variance: Floats, level: float) -> Estimate:
    margin = np.exp(NormalDist().inv_cdf((1 + level) / 2) * np.sqrt(log_variance))
    return Estimate(ratio, ratio / margin, ratio * margin)


def corrected(p: Floats, tests: float | Floats, method: str = "bonferroni") -> Floats:
    """P-values adjusted for a search of `tests` hypotheses; those not given count as p = 1.

    "fdr" is Benjamini and Hochberg's method. "bonferroni" also takes a number for each p.
    """
    if method not in CORRECTIONS:
        raise unknown("correction", method, CORRECTIONS)
    if method == "bonferroni":
        return np.minimum(p * tests, 1.0)
    order, smaller, adjusted = np.argsort(p), np.arange(len(p)), np.empty(len(p))
    if method == "holm":
        adjusted[order] = np.maximum.accumulate(p[order] * (tests - smaller))
    else:
        adjusted[order] = np.minimum.accumulate((p[order] * tests / (smaller + 1))[::-1])[::-1]
    return np.minimum(adjusted, 1.0)
