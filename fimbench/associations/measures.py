"""How interesting a rule is, by the measures that follow from its 2x2 table."""

from collections.abc import Callable

import numpy as np

from fimbench.arrays import Array, Floats
from fimbench.associations import contingency
from fimbench.associations.contingency import Tables, quietly


def _or_else(numerator: Floats, denominator: Floats, if_zero: float) -> Floats:
    return np.where(denominator == 0, if_zero, numerator / denominator)


def _zhang(t: Tables) -> Floats:
    scale = np.maximum(t.both * (t.rows - t.left), t.left * (t.right - t.both))
    return _or_else(t.excess, scale, 0)


# Where it can be, a measure is one division of whole numbers. It is then the float nearest to the
# true value, so rules that tie in truth tie here, with each other and with a threshold.
_FORMULAS: dict[str, Callable[[Tables], Array]] = {
    "support": lambda t: t.both / t.rows,
    "confidence": lambda t: t.both / t.left,
    "lift": lambda t: t.both * t.rows / (t.left * t.right),
    "antecedent_support": lambda t: t.left / t.rows,
    "consequent_support": lambda t: t.right / t.rows,
    "representativity": lambda t: np.ones(len(t.both)),
    "leverage": lambda t: t.excess / t.rows**2,
    "conviction": lambda t: _or_else(
        t.left * (t.rows - t.right), t.rows * (t.left - t.both), np.inf
    ),
    "zhangs_metric": _zhang,
    "jaccard": lambda t: t.both / (t.left + t.right - t.both),
    "certainty": lambda t: _or_else(t.excess, t.left * (t.rows - t.right), 0),
    "kulczynski": lambda t: t.both * (t.left + t.right) / (2 * t.left * t.right),
    "cosine": lambda t: np.sqrt(t.both**2 / (t.left * t.right)),
    "imbalance": lambda t: abs(t.left - t.right) / (t.left + t.right - t.both),
    "phi": contingency.phi,
    "odds_ratio": lambda t: contingency.odds_ratio(t).value,
    "odds_low": lambda t: contingency.odds_ratio(t).low,
    "odds_high": lambda t: contingency.odds_ratio(t).high,
    "relative_risk": lambda t: contingency.relative_risk(t).value,
    "risk_low": lambda t: contingency.relative_risk(t).low,
    "risk_high": lambda t: contingency.relative_risk(t).high,
    "chi_squared": contingency.chi_squared,
    "chi_squared_p": contingency.chi_squared_p,
    "fisher_p": contingency.fisher_p,
}

USUAL = ("count", "support", "confidence", "lift")
NAMES = ("count", *_FORMULAS, "p_corrected", "improvement", "surprise")
BETTER_WHEN_LOW = ("chi_squared_p", "fisher_p", "p_corrected", "imbalance")


@quietly
def measure(name: str, tables: Tables) -> Floats:
    return _FORMULAS[name](tables)


@quietly
def surprise(tables: Tables, expected: Floats) -> Floats:
    """The log-likelihood ratio of each rule's confidence against a lower, expected one; else 0."""
    confidence, misses = tables.both / tables.left, tables.left - tables.both
    of_misses = np.where(misses > 0, misses * np.log((1 - confidence) / (1 - expected)), 0)
    ratio = tables.both * np.log(confidence / expected) + of_misses
    return np.where(confidence > expected, np.maximum(ratio, np.finfo(float).tiny), 0)
