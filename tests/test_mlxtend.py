"""The drop-in against the installed mlxtend."""

import inspect
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from support import rows

from fimbench import FimbenchError, TooManyResults
from fimbench import mlxtend as ours

theirs = pytest.importorskip("mlxtend.frequent_patterns")
TheirEncoder = pytest.importorskip("mlxtend.preprocessing").TransactionEncoder

MINERS = ["apriori", "fpgrowth", "fpmax", "hmine"]
FORMS = {
    "bool": lambda frame: frame,
    "int": lambda frame: frame.astype(int),
    "mixed": lambda frame: frame.astype({"e": float, "b": "uint8"}),
    "nullable": lambda frame: frame.astype("boolean"),
    "sparse": lambda frame: frame.astype(pd.SparseDtype(bool, False)),
    "sparse int": lambda frame: frame.astype(int).astype(pd.SparseDtype(int, 0)),
}


def onehot(seed, size=41):
    cells = np.random.default_rng(seed).random((size, 6)) < [0.3, 0.5, 0.6, 0.7, 0.8, 0.9]
    return pd.DataFrame(cells, columns=list("ebadcf"))


def encoded(text):
    return ours.TransactionEncoder().set_output(transform="pandas").fit_transform(rows(text))


def judge(name, *args, **options):
    with warnings.catch_warnings(action="ignore"):
        return getattr(theirs, name)(*args, **options)


def assert_same_rows(found, expected):
    def ordered(frame):
        sets = frame.select_dtypes(object).map(sorted).to_numpy().tolist()
        return frame.iloc[sorted(range(len(frame)), key=sets.__getitem__)].reset_index(drop=True)

    assert len(expected)
    assert_frame_equal(ordered(found), ordered(expected.infer_objects()), atol=1e-12)


@pytest.mark.parametrize("name", [*MINERS, "association_rules"])
def test_signatures_are_mlxtends(name):
    def parameters(module):
        signature = inspect.signature(getattr(module, name))
        return [(p.name, p.default, p.kind) for p in signature.parameters.values()]

    assert parameters(ours) == parameters(theirs)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", MINERS)
@pytest.mark.parametrize("use_colnames", [False, True])
def test_itemsets_are_mlxtends(name, form, use_colnames):
    frame = onehot(len(name + form))
    found = getattr(ours, name)(FORMS[form](frame), 0.15, use_colnames=use_colnames)
    assert_same_rows(found, judge(name, frame, 0.15, use_colnames=use_colnames))


@pytest.mark.parametrize("form", ["bool", "sparse"])
@pytest.mark.parametrize("max_len", [None, 2])
def test_apriori_keeps_mlxtends_order(form, max_len):
    frame = FORMS[form](onehot(0))
    assert_frame_equal(
        ours.apriori(frame, 0.1, True, max_len), judge("apriori", frame, 0.1, True, max_len)
    )


@settings(max_examples=30)
@given(st.integers(0, 99), st.sampled_from(ours.rules.METRICS), st.booleans())
def test_rules_are_mlxtends(seed, metric, rounded):
    sets = ours.apriori(onehot(seed), 0.2, use_colnames=seed % 2)
    if rounded:  # no longer fractions of a number of rows
        sets["support"] **= 1.01
    bar = ours.association_rules(sets, min_threshold=0)[metric].median() - 1e-9
    options = {"metric": metric, "min_threshold": min(bar, 100)}
    assert_same_rows(
        ours.association_rules(sets, **options), judge("association_rules", sets, **options)
    )


def test_support_only_and_chosen_metrics():
    maximal, sets = ours.fpmax(onehot(1), 0.2), ours.apriori(onehot(1), 0.2)
    for frame, options in [
        (maximal, {"support_only": True, "min_threshold": 0.21}),
        (sets, {"return_metrics": ["lift", "support"], "min_threshold": 0.777}),
    ]:
        found = ours.association_rules(frame, **options)
        assert_same_rows(found, judge("association_rules", frame, **options))


@pytest.mark.parametrize("use_colnames", [False, True])
def test_null_values_are_mlxtends(use_colnames):
    frame = onehot(2, 23).iloc[:, 2:].astype(float)
    frame = frame.mask(np.random.default_rng(3).random(frame.shape) < 0.15)
    for name in ("fpmax", "fpgrowth"):
        sets = getattr(ours, name)(frame, 0.21, True, use_colnames)
        assert_same_rows(sets, judge(name, frame, 0.21, True, use_colnames))
    arguments = sets, len(frame), frame, True, "confidence", 0.611
    assert_same_rows(ours.association_rules(*arguments), judge("association_rules", *arguments))


@pytest.mark.parametrize("name", MINERS)
def test_a_tie_on_support_is_kept(name):
    found = getattr(ours, name)(encoded("xy*7, z*93"), 0.07, use_colnames=True)
    assert frozenset("xy") in set(found["itemsets"])


def test_a_tie_on_confidence_is_kept():
    sets = ours.apriori(encoded("xy*4, x, z"), 0.1)
    assert sorted(ours.association_rules(sets, min_threshold=0.8)["confidence"]) == [0.8, 1]


def test_nothing_frequent_gives_empty_frames_with_their_columns():
    for frame in (encoded("x, y"), encoded("x, y")[:0], pd.DataFrame()):
        sets = ours.fpgrowth(frame, 1.0)
        assert sets.shape == (0, 2)
        assert ours.association_rules(sets).shape == (0, 14)


def test_rules_from_maximal_sets_take_the_data():
    frame = encoded("xy*2, x, z")
    maximal = ours.fpmax(frame, 0.5, use_colnames=True)
    with pytest.raises(KeyError, match="df_orig"):
        ours.association_rules(maximal)
    found = ours.association_rules(maximal, df_orig=frame, min_threshold=0)
    assert sorted(found["confidence"]) == [2 / 3, 1]


def test_too_many_frozensets_are_refused(monkeypatch):
    monkeypatch.setattr("fimbench.associations.family.available_memory", lambda: 100 << 20)
    with pytest.raises(TooManyResults, match="max_len"):
        ours.fpgrowth(pd.DataFrame(np.ones((2, 18), bool)))


@pytest.mark.parametrize(
    ("frame", "support", "message"),
    [
        (pd.DataFrame({"x": [1, 2]}), 0.5, "'x' has 2"),
        (pd.DataFrame({"x": [1, np.nan]}), 0.5, "NaN"),
        (pd.DataFrame({"x": ["milk", "tea"]}), 0.5, "allowed values"),
        (pd.DataFrame({"x": [True]}), 0, "interval"),
        ([["milk"]], 0.5, "TransactionEncoder"),
    ],
)
def test_bad_input_is_a_value_error(frame, support, message):
    with pytest.raises(ValueError, match=message):
        ours.apriori(frame, support)


def test_the_encoder_is_mlxtends():
    data = [["tea", "milk", "tea"], [], ["bread", "tea"]]
    mine, other = ours.TransactionEncoder().fit(data), TheirEncoder().fit(data)
    assert (mine.columns_, mine.columns_mapping_) == (other.columns_, other.columns_mapping_)
    np.testing.assert_array_equal(mine.transform(data), other.transform(data), strict=True)
    sparse, expected = mine.transform(data, sparse=True), other.transform(data, sparse=True)
    assert type(sparse) is type(expected)
    np.testing.assert_array_equal(sparse.toarray(), expected.toarray(), strict=True)
    assert mine.inverse_transform(sparse) == other.inverse_transform(other.transform(data))
    assert mine.get_feature_names_out().tolist() == other.get_feature_names_out().tolist()
    with pytest.raises(KeyError, match="jam"):
        mine.transform([["jam"]])


def test_the_encoder_skips_padding_and_refuses_text():
    padded = ours.TransactionEncoder().fit_transform([["x", "y"], ["x", np.nan]])
    assert padded.tolist() == [[True, True], [True, False]]
    with pytest.raises(FimbenchError, match="A row is a list"):
        ours.TransactionEncoder().fit(["milk", "bread"])
