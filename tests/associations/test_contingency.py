from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.stats import contingency as scipys

from fimbench.associations import contingency

pytestmark = pytest.mark.filterwarnings("error")

SMALL = list(product([0, 1, 2, 5], repeat=4))[1:]
RANDOM = np.random.default_rng(0)
LARGE = [tuple(RANDOM.integers(1, 10**digits, 4).tolist()) for digits in [1, 2, 3, 4] * 15]
NEAR_CHANCE = [(250_300, 249_700, 249_900, 250_100), (12, 9_988, 1_000, 989_000)]
CELLS = SMALL + LARGE + NEAR_CHANCE
FILLED = [(a, b, c, d) for a, b, c, d in CELLS if (a + b) * (c + d) * (a + c) * (b + d)]


def tables(cells):
    a, b, c, d = np.array(cells).T
    return contingency.Tables.of(a, a + b, a + c, a + b + c + d)


@pytest.mark.parametrize("alternative", ["greater", "two-sided"])
def test_fisher_equals_scipy(alternative):
    expected = [stats.fisher_exact([cell[:2], cell[2:]], alternative).pvalue for cell in CELLS]
    found = contingency.fisher_p(tables(CELLS), two_sided=alternative == "two-sided")
    assert_allclose(found, expected, rtol=1e-7, atol=1e-300)


def test_chi_squared_equals_scipy():
    expected = [stats.chi2_contingency([cell[:2], cell[2:]], False)[:2] for cell in FILLED]
    found = contingency.chi_squared(tables(FILLED)), contingency.chi_squared_p(tables(FILLED))
    assert_allclose(np.transpose(found), expected, atol=1e-20)


def test_relative_risk_equals_scipy():
    risks = [scipys.relative_risk(a, a + b, c, c + d) for a, b, c, d in FILLED]
    expected = [(risk.relative_risk, *risk.confidence_interval(0.9)) for risk in risks]
    assert_allclose(np.transpose(contingency.relative_risk(tables(FILLED), 0.9)), expected)


def test_odds_ratio_equals_scipy():
    ratios = [scipys.odds_ratio([cell[:2], cell[2:]], kind="sample") for cell in CELLS]
    with np.errstate(all="ignore"):
        expected = [(ratio.statistic, *ratio.confidence_interval()) for ratio in ratios]
    assert_allclose(np.transpose(contingency.odds_ratio(tables(CELLS))), expected)


def test_corrections():
    p = np.array([0.04, 0.001, 0.03, 0.5])
    assert_allclose(contingency.corrected(p, 10), [0.4, 0.01, 0.3, 1])
    assert_allclose(contingency.corrected(p, 10, "holm"), [0.32, 0.01, 0.27, 1])
    expected = stats.false_discovery_control([*p, *[1] * 6])[:4]
    assert_allclose(contingency.corrected(p, 10, "fdr"), expected)
