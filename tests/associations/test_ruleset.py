"""What can be done with rules once they are found."""

import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support import rows

import fimbench
from fimbench.associations.space import Space

pytestmark = pytest.mark.filterwarnings("error")


def rules_of(text, **options):
    return fimbench.rules(rows(text), min_count=1, **options)


def table(rules):
    """The rules as a DataFrame whose index is like "xy>z"."""
    frame = rules.to_pandas()
    return frame.set_index(
        frame["antecedent"].map("".join) + ">" + frame["consequent"].map("".join)
    )


def test_measures_have_their_textbook_values():
    found = table(rules_of("xy*2, x, y, z", measures="all")).loc["x>y"]
    exact = {"count": 2, "support": 2 / 5, "confidence": 2 / 3, "lift": 10 / 9, "leverage": 1 / 25}
    exact |= {"conviction": 6 / 5, "jaccard": 1 / 2, "certainty": 1 / 6, "cosine": 2 / 3}
    exact |= {"imbalance": 0, "phi": 1 / 6, "odds_ratio": 2, "relative_risk": 4 / 3}
    assert found[list(exact)].to_dict() == exact
    assert found["improvement"] == pytest.approx(2 / 3 - 3 / 5)
    assert found["fisher_p"] == pytest.approx(stats.fisher_exact([[2, 1], [1, 1]], "greater")[1])
    chances = stats.binom.logpmf(2, 3, [2 / 3, 3 / 5])
    assert found["surprise"] == pytest.approx(chances[0] - chances[1])


def test_a_division_by_zero_has_one_value_and_no_warning():
    assert table(rules_of("xy, y, z", measures="all")).loc["x>y", "conviction"] == np.inf
    found = table(rules_of("xy, xz, x", measures="all")).loc["y>x"]
    assert found[["conviction", "certainty", "phi", "fisher_p"]].tolist() == [np.inf, 0, 0, 1]


def test_measures_are_columns_only_when_asked_for():
    rules = rules_of("xy*2, x, y, z")
    usual = ["antecedent", "consequent", "count", "support", "confidence", "lift"]
    assert list(rules.to_pandas()) == rules.to_arrow().column_names == usual
    assert list(rules.with_measures("Antecedent support").columns())[-1] == "antecedent_support"


def test_rules_sort_and_filter():
    rules = rules_of("xyz*2, xy*3, x*5, z")
    assert table(rules.sort("conviction", descending=False)).index[0] == "z>x"
    assert sorted(table(rules.holding("z", "consequent")).index) == [
        "x>yz",
        "x>z",
        "xy>z",
        "y>xz",
        "y>z",
    ]
    assert len(rules.holding(["x", "z"])) == 8
    assert list(table(rules.at_least(confidence=1, count=3)).index) == ["y>x"]
    assert table(rules.top(1, "fisher_p")).fisher_p.item() == rules.measure("fisher_p").min()


def test_a_rule_names_its_rows():
    rules = rules_of("xy, z, x, xyz", antecedent="x", consequent="y")
    assert rules.covered(0).tolist() == [0, 3]
    assert rules.covered(0, exceptions=True).tolist() == [2]


def test_ranked_puts_news_before_its_echoes():
    # x goes with y, and p less so with q; k is in every row, and so adds nothing.
    ranked = rules_of("kxy*20, ky*2, kpq*8, kp*4, kq*6, k*20").ranked()
    assert list(table(ranked).index[:4]) == ["x>y", "p>q", "y>x", "q>p"]
    assert list(table(ranked.ranked(3)).index) == ["x>y", "p>q", "y>x"]


def test_the_space_of_rules_is_counted_exactly():
    places = ["l-"] * 2 + ["r-"] * 1 + ["lr-"] * 3
    shapes = [(way.count("l"), way.count("r")) for way in product(*places)]
    for length in range(7):
        expected = sum(1 <= a <= 3 and 1 <= b <= 2 and a + b == length for a, b in shapes)
        assert Space(2, 1, 3, max_left=3, max_right=2, longest=5).size(length) == expected


@pytest.mark.parametrize(("items", "density"), [(12, 0.3), (300, 0.004)])
def test_noise_is_rarely_significant_and_a_planted_rule_is(items, density):
    def significant(seed, planted):
        cells = np.random.default_rng(seed).random((400, items)) < density
        cells[:planted, :2] = True
        data = [np.flatnonzero(row).tolist() for row in cells]
        return fimbench.rules(data, min_count=2, max_len=4, prune="significant")

    assert sum(len(significant(seed, 0)) > 0 for seed in range(40)) <= 2
    assert len(significant(0, 100).holding([0, 1]))


LETTERS = st.sets(st.sampled_from("abcde"), min_size=1).map(sorted)


@given(st.lists(LETTERS, max_size=8), st.lists(LETTERS, min_size=1, max_size=4), st.integers(1, 3))
def test_recommendations_are_the_best_rules_that_apply(data, baskets, top):
    rules = fimbench.rules([*data, list("abc"), list("de")], min_count=1, min_confidence=0.3)
    best_first, expected = rules.top(1000, "lift").to_pandas(), []
    for number, basket in enumerate(baskets):
        picks = {}
        for rule in best_first.itertuples():
            for item in rule.consequent if set(rule.antecedent) <= set(basket) else ():
                if item not in basket:
                    picks.setdefault(item, (number, item, rule.antecedent, rule.lift))
        expected += list(picks.values())[:top]
    found = rules.recommend(baskets, top, by="lift")[["basket", "item", "antecedent", "lift"]]
    assert list(found.itertuples(index=False, name=None)) == expected


def test_one_basket_may_hold_new_products_but_not_only_those():
    rules = fimbench.rules([["tea", "milk"], ["tea"], ["jam"]], min_count=1)
    assert rules.recommend(["tea", "caviar"])["item"].tolist() == ["milk"]
    assert rules.recommend("tea")["item"].tolist() == ["milk"]
    with pytest.raises(fimbench.FimbenchError, match="Did you mean 'tea'"):
        rules.recommend(["Tea"])


def test_rules_stream_to_a_file_and_survive_pickling(tmp_path):
    stream = fimbench.stream_rules(rows("wxyz*2, x"), min_count=1, measures="conviction")
    assert stream.write(tmp_path / "rules.parquet") == 50
    found, rules = pd.read_parquet(tmp_path / "rules.parquet"), stream.collect()
    expected = pickle.loads(pickle.dumps(rules)).to_pandas()
    assert list(map(set, found["antecedent"])) == list(map(set, expected["antecedent"]))
    assert found["conviction"].tolist() == expected["conviction"].tolist()
