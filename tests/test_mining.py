"""What `mine`, `count` and `stream` do for any algorithm."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import as_dict, rows, spelled

import fimbench
from fimbench import growing, streams
from fimbench.reference import brute_force
from fimbench.thresholds import least_count

TASKS = ["frequent", "closed", "maximal", "generators"]


@fimbench.algorithm(tasks=TASKS)
def plain(data, min_count, *, task):
    """A plugin that takes none of the offered parameters."""
    yield from brute_force(np.split(data.ids, data.offsets[1:-1]), min_count, task).items()


ALGORITHMS = pytest.mark.parametrize("algo", ["auto", plain], ids=["auto", "plain"])
items = st.integers(0, 7)


def by_definition(table, min_count, task, min_len, max_len, include, exclude):
    table = [set(row) - exclude for row in table]
    found = brute_force(table, min_count, task)
    if task == "maximal" and max_len:
        capped = {s: n for s, n in brute_force(table, min_count).items() if len(s) <= max_len}
        found = {s: n for s, n in capped.items() if not any(s < other for other in capped)}
    return {s: n for s, n in found.items() if min_len <= len(s) <= (max_len or 99) and include <= s}


@ALGORITHMS
@settings(max_examples=400)
@given(
    table=st.lists(st.sets(items), max_size=12),
    task=st.sampled_from(TASKS),
    min_count=st.integers(1, 3),
    min_len=st.integers(1, 3),
    more=st.none() | st.integers(0, 3),
    include=st.sets(items, max_size=2),
    exclude=st.sets(items, max_size=2),
    top=st.none() | st.integers(1, 12),
)
def test_constraints(algo, table, task, min_count, min_len, more, include, exclude, top):
    table = [*table, set(range(8))]
    limits = {"min_len": min_len, "max_len": None if more is None else min_len + more}
    limits |= {"include": include, "exclude": exclude - include}
    expected = by_definition(table, min_count, task, **limits)
    ranked = sorted(expected, key=lambda s: (-expected[s], len(s), sorted(s)))[:top]
    options = {"min_count": min_count, "task": task, "algo": algo, "top": top, **limits}
    found = fimbench.mine(table, **options)
    assert as_dict(found) == {s: expected[s] for s in ranked}
    assert fimbench.count(table, **options) == len(ranked)
    assert found.rows == len(table)
    assert not top or list(map(frozenset, found.sets)) == ranked


@ALGORITHMS
def test_top_breaks_ties_by_length_and_then_by_label(algo):
    found = fimbench.mine(rows("xy*3, x, z"), top=2, algo=algo)
    assert list(found.sets) == [("x",), ("y",)]


def test_top_is_not_swamped_by_ties():
    found = fimbench.mine([range(60)] * 2, top=62)
    assert list(found.sets)[-3:] == [(59,), (0, 1), (0, 2)]


@ALGORITHMS
def test_row_weights(algo):
    found = fimbench.mine(rows("xy, xz, x"), 0.5, row_weights=[3, 0, 1], task="closed", algo=algo)
    assert spelled(found) == {"x": 4, "xy": 3}
    assert sorted(found.supports) == [0.75, 1]


@given(st.integers(1, 10**9), st.data())
def test_a_share_becomes_the_least_count_that_meets_it(n, data):
    count = data.draw(st.integers(1, n))
    assert least_count(count / n, n) == count


@pytest.mark.parametrize("support", [0.07, "7%", " 7 %", np.float64(0.07)])
def test_a_tie_with_the_threshold_is_kept(support):
    assert spelled(fimbench.mine(rows("xy*7, z*93"), support)) == {"x": 7, "y": 7, "xy": 7, "z": 93}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_support": 10}, "min_support=10%.*min_count=10"),
        ({"min_support": 200}, "min_count=200"),
        ({"min_support": 0}, "above 0"),
        ({"min_support": float("nan")}, "above 0"),
        ({"min_support": "often"}, "not a share"),
        ({"min_count": 1.5}, "whole number"),
        ({"min_count": 1, "min_support": 0.5}, "not both"),
        ({}, "Give a threshold"),
        ({"top": 3, "task": "maximal"}, "depends on the threshold"),
        ({"top": 3, "algo": "fpgrowht"}, "Did you mean 'fpgrowth'"),
        ({"top": 3, "task": "close"}, "Did you mean 'closed'"),
        ({"top": 3, "algo": "fpgrowth", "task": "closed"}, "does not do task=closed"),
        ({"min_suport": 0.1}, "Did you mean 'min_support'"),
        ({"top": 3, "include": "q"}, "Unknown item 'q'"),
        ({"top": 3, "include": "x", "exclude": "x"}, "both include and exclude"),
        ({"top": 3, "min_len": 3, "max_len": 2}, "above max_len"),
    ],
)
def test_bad_options_are_explained(options, message):
    with pytest.raises(fimbench.FimbenchError, match=message):
        fimbench.mine(rows("xy, z"), **options)


def test_an_empty_result_has_its_columns():
    found = fimbench.mine(rows("x, y"), 1.0)
    assert (
        list(found.to_pandas()) == found.to_arrow().column_names == ["itemset", "count", "support"]
    )
    assert repr(found) == "0 itemsets"


def test_a_result_too_large_for_memory_is_refused_with_advice(monkeypatch):
    monkeypatch.setattr(streams, "available_memory", lambda: 1 << 28)
    with pytest.raises(fimbench.TooManyResults, match=r"at least 1,099,511,627,775 .*task=closed"):
        fimbench.mine([range(40)] * 2, min_count=2)


def test_a_result_too_large_for_the_disk_leaves_the_older_file(monkeypatch, tmp_path):
    monkeypatch.setattr(streams, "COUNT_AHEAD", 0)
    (path := tmp_path / "sets.csv").write_text("older")
    with pytest.raises(fimbench.TooManyResults, match="on the disk"):
        fimbench.stream([range(50)] * 2, min_count=2).write(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["older"]


@pytest.mark.parametrize("reserve", [1 << 21, 1 << 30])
def test_batches_join_into_the_whole(monkeypatch, reserve):
    monkeypatch.setattr(growing, "RESERVE", reserve)
    search = fimbench.stream([range(19)], min_count=1)
    batches, whole = list(search), search.collect()
    assert len(batches) > 5
    assert len(whole) == 2**19 - 1
    assert np.array_equal(whole.ids, np.concatenate([batch.ids for batch in batches]))
    assert np.array_equal(whole.sets.lengths, np.concatenate([b.sets.lengths for b in batches]))


@pytest.mark.parametrize("size", [128, 129, 32768, 32769])
def test_narrowed_ids_keep_their_values(size):
    data = fimbench.read([[item] for item in range(size)])
    batch = fimbench.Patterns.from_pairs(data, [([size - 1], 1)])
    assert list(growing.join([batch, batch]).sets) == [(size - 1,)] * 2


def test_labels_come_back_as_they_went_in():
    labels = [1, "1", ("a", 2), 2.5]
    found = fimbench.mine([labels], min_count=1, task="maximal")
    assert sorted(map(repr, found.to_pandas().itemset[0])) == sorted(map(repr, labels))


def test_results_slice_sort_and_filter():
    found = fimbench.mine(rows("xy*2, x, z"), min_count=1)
    assert list(found.sort()[0].sets) == [("x",)]
    assert spelled(found.holding("y")) == {"y": 2, "xy": 2}
    assert spelled(found[found.counts == 1]) == {"z": 1}


def test_arrow_shares_the_memory():
    found = fimbench.mine(rows("xy*2, x"), min_count=1)
    sets = found.to_arrow()["itemset"].chunk(0)
    assert sets.values.indices.buffers()[1].address == found.ids.ctypes.data
    assert sorted(map(sorted, sets.to_pylist())) == [["x"], ["x", "y"], ["y"]]


def test_mining_loads_no_harness_and_writes_nothing(tmp_path):
    program = (
        "import sys, fimbench; fimbench.mine([[1]], 1);"
        "print({'hydra', 'mlflow', 'pandas', 'matplotlib'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path).strip() == b"set()"
    )
    assert not list(tmp_path.iterdir())
