import pytest
from scipy.stats import binomtest, norm
from support import rows

import fimbench
from fimbench.fuzzy import CAUTION


def mine(text, **options):
    return fimbench.mine(rows(text), algo="maxfsfp", **options)


def test_sentences_name_base_absent_and_effect():
    found = mine("abc*5, abcde*2, af*2, z*5", theta=0.35, sigma=0.14)
    assert sorted(found.sentences()) == [
        "has a, b and c → also d and e",
        "has a, not b or c → also f",
        "has z",
    ]


def test_lift_is_the_rate_in_the_branch_over_the_rate_in_all_rows():
    found = mine("xy*2, x*3, y, z*2, w*2", theta=0.5, sigma=0.2)
    assert found.lift.tolist() == pytest.approx([(2 / 5) / (3 / 10)])
    interval = binomtest(2, 5).proportion_ci(2 * norm.cdf(CAUTION) - 1, "wilson")
    assert found.cautious_lift.tolist() == pytest.approx([interval.low / (3 / 10)])


def test_a_fluke_ranks_below_a_well_founded_pattern():
    found = mine("af*2, a*298, bg*150, b*250, g*20, z*280", theta=0.3, sigma=0.002)
    assert found.sort("lift").sentences()[0] == "has a → also f"
    assert found.ranked().sentences()[0] == "has b → also g"
    assert len(found.ranked()) == len(found) and len(found.ranked(1)) == 1


def test_a_restatement_waits_for_a_new_finding():
    found = mine("axy*100, axw*90, a*110, bv*100, b*200, v*20, z*380", theta=0.3, sigma=0.05)
    assert found[found.cautious_lift.argsort()[::-1]].sentences()[1] == "has a → also w and x"
    assert found.ranked(3).sentences() == [
        "has a → also x and y",
        "has b → also v",
        "has a → also w and x",
    ]
