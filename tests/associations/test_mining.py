"""Rules against their definition, and the faults that users of other miners report."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import rows

import fimbench
from fimbench.associations import family, generating
from fimbench.reference import brute_force

pytestmark = pytest.mark.filterwarnings("error")

LETTERS = "abcdef"
DATA = st.lists(st.sets(st.sampled_from(LETTERS)).map(sorted), max_size=12).map(
    lambda drawn: [*drawn, list(LETTERS[:4]), list(LETTERS[3:])]
)
SOME = st.none() | st.lists(st.sampled_from(LETTERS), min_size=1, max_size=3, unique=True)
LIMITS = st.fixed_dictionaries(
    {},
    optional={
        "min_confidence": st.sampled_from(["0.2", "0.5", "0.6", "0.75", "1"]),
        "min_lift": st.sampled_from(["1", "1.2", "2"]),
        "antecedent": SOME,
        "consequent": SOME,
        "max_antecedent": st.integers(1, 3),
        "max_consequent": st.integers(1, 3),
        "max_len": st.integers(2, 4),
        "prune": st.just("redundant"),
    },
)


def parts(items, sizes):
    return [frozenset(part) for size in sizes for part in combinations(items, size)]


def improvement(counts, left, right):
    simpler = (Fraction(counts[x | right], counts[x]) for x in parts(left, range(len(left))))
    return Fraction(counts[left | right], counts[left]) - max(simpler)


def all_counts(data):
    return brute_force(data, 1) | {frozenset(): len(data)}


def by_definition(data, wholes, antecedent=None, consequent=None, prune=None, **limits):
    """{(left, right): (count, left count, right count)}, in exact arithmetic."""
    counts, found = all_counts(data), {}
    lefts = set(antecedent or set(LETTERS + "xyz") - set(consequent or ()))
    rights = set(consequent or set(LETTERS + "xyz") - set(antecedent or ()))
    for whole in wholes:
        for left in parts(whole, range(1, len(whole))):
            right, confidence = whole - left, Fraction(counts[whole], counts[left])
            if (
                left <= lefts
                and right <= rights
                and len(whole) <= limits.get("max_len", 9)
                and len(left) <= limits.get("max_antecedent", 9)
                and len(right) <= limits.get("max_consequent", 9)
                and confidence >= Fraction(limits.get("min_confidence", 0))
                and confidence * len(data) / counts[right] >= Fraction(limits.get("min_lift", 0))
                and (not prune or improvement(counts, left, right) > 0)
            ):
                found[left, right] = counts[whole], counts[left], counts[right]
    return found


def listed(rules):
    sides = zip(map(frozenset, rules.antecedents), map(frozenset, rules.consequents), strict=True)
    found = dict(zip(sides, zip(*rules.tables()[:3], strict=True), strict=True))
    assert len(found) == len(rules)
    return found


def written(rules):
    """["xy>z", ...], in order."""
    sides = zip(rules.antecedents, rules.consequents, strict=True)
    return [f"{''.join(left)}>{''.join(right)}" for left, right in sides]


@pytest.fixture(scope="module", autouse=True)
def small_steps():
    """Tiny batches, so that kernels stop and resume, and rare items, so that some are lists."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(generating, "RULES_A_BATCH", 7)
        patch.setattr(family, "BITMAP_FROM", 0.5)
        yield


@given(DATA, st.integers(1, 3), LIMITS)
def test_rules_from_data_follow_the_definition(data, least, limits):
    stream = fimbench.stream_rules(data, min_count=least, **limits)
    expected = by_definition(data, brute_force(data, least), **limits)
    assert listed(stream.collect()) == expected
    assert stream.count() == len(expected)


@given(DATA, st.sampled_from(["frequent", "closed", "maximal"]), LIMITS)
def test_rules_split_any_patterns(data, task, limits):
    patterns = fimbench.mine(data, min_count=1, task=task)[::2]
    expected = by_definition(data, map(frozenset, patterns.sets), **limits)
    assert listed(fimbench.rules(patterns, **limits)) == expected
    assert fimbench.stream_rules(patterns, **limits).count() == len(expected)


@given(DATA, LIMITS)
def test_a_whole_family_needs_no_data(data, limits):
    patterns = replace(fimbench.mine(data, min_count=1), source=None)
    expected = by_definition(data, brute_force(data, 2), **limits)
    assert listed(fimbench.rules(patterns, min_count=2, **limits)) == expected


@given(DATA, SOME)
def test_include_and_exclude_apply_to_both_sides(data, consequent):
    wholes = [whole for whole in brute_force(data, 1) if "a" in whole and "f" not in whole]
    found = fimbench.rules(data, min_count=1, include="a", exclude="f", consequent=consequent)
    assert listed(found) == by_definition(data, wholes, consequent=consequent)


@given(DATA, st.randoms(use_true_random=True))
def test_a_weighted_row_counts_as_repeated(data, random):
    weights = [random.randint(1, 3) for _ in data]
    repeated = [row for row, weight in zip(data, weights, strict=True) for _ in range(weight)]
    found = fimbench.rules(data, min_count=2, consequent="d", row_weights=weights)
    assert listed(found) == by_definition(repeated, brute_force(repeated, 2), consequent="d")


@given(DATA, st.sampled_from(["frequent", "maximal"]))
def test_improvement_is_over_every_simpler_rule(data, task):
    rules, counts = fimbench.rules(data, min_count=1, task=task), all_counts(data)
    expected = [float(improvement(counts, *sides)) for sides in listed(rules)]
    assert rules.measure("improvement").tolist() == pytest.approx(expected)


@given(DATA, st.integers(1, 6), st.sampled_from(["confidence", "lift", "count"]), st.booleans())
def test_top_rules_follow_the_stated_order(data, k, by, each):
    def order(rule):
        (left, right), (count, lefts, rights) = rule
        merit = Fraction(count, {"confidence": lefts, "lift": lefts * rights, "count": 1}[by])
        return -merit, -count, len(left | right), sorted(left), sorted(right)

    expected = []
    for (left, right), _ in sorted(by_definition(data, brute_force(data, 1)).items(), key=order):
        if sum(other == right or not each for _, other in expected) < k:
            expected.append((left, right))
    limit = {"per_consequent" if each else "top": k}
    assert list(listed(fimbench.rules(data, min_count=1, by=by, **limit))) == expected


@given(DATA, st.integers(1, 20), LIMITS)
def test_top_rules_need_no_threshold(data, k, limits):
    expected = fimbench.rules(data, min_count=1, **limits).top(k, "count")
    assert written(fimbench.rules(data, top=k, **limits)) == written(expected)


def test_long_lists_of_rows_are_counted():
    onehot = np.random.default_rng(1).random((700, 6)) < [0.1, 0.3, 0.4, 0.6, 0.8, 0.9]
    data = [[letter for letter, held in zip(LETTERS, row, strict=True) if held] for row in onehot]
    found = fimbench.rules(data, min_count=3, task="maximal")
    assert listed(found) == by_definition(data, brute_force(data, 3, "maximal"))


def test_a_tie_on_confidence_is_kept():
    assert sorted(written(fimbench.rules(rows("xy*4, x, z"), 0.1, 0.8))) == ["x>y", "y>x"]


def test_rules_from_maximal_sets_have_their_subsets_counts():
    rules = fimbench.rules(fimbench.mine(rows("xy*2, x, z"), min_count=2, task="maximal"))
    confidences = dict(zip(written(rules), rules.measure("confidence"), strict=True))
    assert confidences == {"x>y": 2 / 3, "y>x": 1}


def test_sides_are_of_any_length_unless_limited():
    assert len(fimbench.rules(rows("xyz*2"), min_count=1)) == 12
    assert len(fimbench.rules(rows("xyz*2"), min_count=1, max_antecedent=1, max_consequent=1)) == 6


def test_no_rules_is_an_empty_table_and_a_reason():
    rules = fimbench.rules(rows("x, y"), 1.0, measures="all")
    assert (
        len(rules) == len(rules.ranked()) == len(rules.top(3)) == len(rules.recommend(["x"])) == 0
    )
    assert {"antecedent", "consequent", "lift", "improvement"} < set(rules.to_pandas())
    assert "'x', is in 1 of 2" in rules.notes[0]
    assert "min_confidence=0.9" in fimbench.rules(rows("xy, x, y"), 0.1, "90%").notes[0]


def test_a_long_set_is_split_without_listing_its_subsets():
    maximal = fimbench.mine([list(range(100))] * 2, min_count=2, task="maximal")
    assert len(fimbench.rules(maximal, max_consequent=1)) == 100
    assert len(fimbench.rules(maximal, max_antecedent=1)) == 100
    assert fimbench.stream_rules(maximal).count() == 2**100 - 2
    with pytest.raises(fimbench.TooManyResults, match="max_consequent=1"):
        fimbench.rules(maximal)
    with pytest.raises(fimbench.FimbenchError, match="too many"):
        fimbench.rules(maximal, max_consequent=1).measure("improvement")


def test_an_explosion_is_refused_with_advice(monkeypatch):
    monkeypatch.setattr(generating, "RULES_A_BATCH", 1 << 16)
    monkeypatch.setattr("fimbench.streams.available_memory", lambda: 200 << 20)
    with pytest.raises(fimbench.TooManyResults, match=r"rules.*max_consequent=1"):
        fimbench.rules([list(range(16))] * 2, min_count=2, min_confidence=0.9)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_confidence": 50}, "min_confidence=50%"),
        ({"min_lift": "high"}, "must be a number"),
        ({"consequent": "X"}, "Did you mean 'x'"),
        ({"measures": "levrage"}, "Did you mean 'leverage'"),
        ({"prune": True}, "redundant, significant"),
        ({"max_consequent": 0}, "whole number"),
        ({"min_len": 3, "max_len": 2}, "above"),
        ({"min_confidnce": 0.5}, "Did you mean 'min_confidence'"),
        ({"min_count": None}, "Give a threshold"),
        ({"min_count": None, "top": 5, "by": "lift"}, "flukes"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(fimbench.FimbenchError, match=message):
        fimbench.rules(rows("xy"), **{"min_count": 1} | options)


def test_patterns_that_cannot_give_the_answer_say_so():
    closed = fimbench.mine(rows("xy*2, z"), min_count=2, task="closed")
    with pytest.raises(fimbench.FimbenchError, match="mined down to 2 rows"):
        fimbench.rules(closed, min_count=1)
    with pytest.raises(fimbench.FimbenchError, match="lack some of their subsets"):
        fimbench.rules(replace(closed, source=None))
