import sys
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import fimbench
from fimbench import FimbenchError

ROWS = [["x", "y"], ["y"], ["x", "z"]]
PADDED = [["x", "y"], ["y", None], ["x", "z"]]
FLAGS = pd.DataFrame({"x": [1, 0, 1], "y": [1, 1, 0], "z": [0, 0, 1], "never": [0, 0, 0]})
LINES = pd.DataFrame({"order": [5, 6, 7, 5, 7, 5], "item": list("xyzyxx"), "quantity": 2})

SOURCES = {
    "tuples and sets": lambda: [("y", "x", "x"), {"y"}, frozenset("xz")],
    "padding": lambda: [["x", "y", None], ["y", float("nan"), pd.NA], ["x", "", "z", pd.NaT]],
    "generators": lambda: (iter(row) for row in ROWS),
    "arrays": lambda: [np.array(row) for row in ROWS],
    "chunks of rows": lambda: iter([ROWS[:1], [], ROWS[1:]]),
    "chunks of lines": lambda: (LINES[start : start + 2] for start in (0, 2, 4)),
    "chunks of flags": lambda: [FLAGS[["y", "x"]][:2], FLAGS[2:].astype(bool)],
    "chunks that are read": lambda: [fimbench.read(ROWS[:2]), fimbench.read(ROWS[2:])],
    "padded frame": lambda: pd.DataFrame(PADDED),
    "padded array": lambda: pd.DataFrame(PADDED).to_numpy(),
    "flags": lambda: FLAGS,
    "booleans": lambda: FLAGS.astype(bool),
    "nullable": lambda: FLAGS.astype("boolean").replace(False, pd.NA),
    "blanks": lambda: FLAGS.replace(0, np.nan),
    "sparse": lambda: FLAGS.astype(pd.SparseDtype(int, 0)),
    "crosstab": lambda: pd.crosstab(LINES.order, LINES.item) > 0,
    "lines": lambda: LINES,
    "indexed lines": lambda: LINES.set_index("order"),
    "categorical": lambda: LINES.astype({"item": pd.CategoricalDtype(list("wzyx"))}),
    "series of lists": lambda: pd.Series(ROWS),
    "grouped": lambda: LINES.groupby("order")["item"].agg(list),
    "series of text": lambda: pd.Series(["x,y", "y", "x,z"]),
    "column of tuples": lambda: pd.DataFrame({"day": [1, 1, 2], "got": list(map(tuple, ROWS))}),
    "arrow lines": lambda: pa.table(LINES),
    "arrow batches": lambda: pa.table(LINES).to_batches(2),
    "arrow lists": lambda: pa.array(ROWS),
    "polars lines": lambda: pl.from_pandas(LINES).cast({"item": pl.Categorical}),
    "polars flags": lambda: pl.from_pandas(FLAGS),
    "polars lists": lambda: pl.DataFrame({"basket": ROWS}),
    "polars series": lambda: pl.Series(ROWS),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_python_objects(kind):
    data = fimbench.read(SOURCES[kind]())
    assert (list(map(list, data)), data.items) == (ROWS, ["x", "y", "z"])


@pytest.mark.parametrize("make", [np.array, np.asmatrix, sparse.csr_array, sparse.coo_matrix])
@pytest.mark.filterwarnings("ignore:the matrix subclass")
def test_a_matrix_has_the_numbers_of_its_columns_as_items(make):
    assert list(fimbench.read(make(FLAGS.to_numpy()))) == [(0, 1), (1,), (0, 2)]


WORDS = st.text("ab\0\x7féß\U0001f95b", max_size=12).map("item ".__add__)
NUMBERS = st.integers(0, 80) | st.integers(-(2**70), 2**70)


def test_more_labels_than_the_first_table_holds():
    data = fimbench.read([[item, -2] for item in range(70_000, 0, -1)])
    assert data.ids[1::2].tolist() == list(range(70_000, 0, -1))


@given(st.one_of(st.lists(st.lists(kind, max_size=70), max_size=6) for kind in (NUMBERS, WORDS)))
def test_rows_become_distinct_rising_ids(rows):
    data = fimbench.read(rows)
    assert data.items == sorted({item for row in rows for item in row})
    assert [data.items[at] for at in data.ids] == [x for row in rows for x in sorted(set(row))]
    assert data.lengths.tolist() == [len(set(row)) for row in rows]


def test_labels_come_back_as_they_went_in():
    assert fimbench.read([["7", 7, ("a", 1)], [" x", 2.5]]).items == [2.5, 7, " x", ("a", 1), "7"]
    assert list(map(type, fimbench.read(pd.DataFrame([[1, 2], [3, None]])).items)) == [int] * 3


def test_reading_leaves_the_input_and_its_references_alone():
    label, frame = object(), LINES.assign(item=["x", " ", "y", "x", "y", "z"])
    rows, before = [[label, 1], [label, [2]]], frame.copy()
    held = sys.getrefcount(label)
    fimbench.read(rows[:1])
    with pytest.raises(FimbenchError, match="Row 2 holds something"):
        fimbench.read(rows)
    fimbench.read(frame)
    assert sys.getrefcount(label) == held
    assert frame.equals(before)


@pytest.mark.parametrize(
    "source", [["milk", "bread"], [1, 2], {"a": ["x"]}, 5, None, [[("x", "y"), ("z",)]]]
)
def test_what_is_not_rows_is_told_what_a_row_is(source):
    with pytest.raises(FimbenchError, match=r'\[\["milk", "bread"\]'):
        fimbench.read(source)


def test_pairs_are_order_lines_when_told_so():
    assert list(fimbench.read([(1, "x"), (2, "y"), (1, "y")], id=0, item=1)) == [("x", "y"), ("y",)]


def test_a_sparse_frame_is_never_made_dense():
    frame = pd.DataFrame.sparse.from_spmatrix(sparse.eye_array(200_000, 300, dtype=bool))
    fimbench.read(frame[:5])
    tracemalloc.start()
    data = fimbench.read(frame.add_prefix("item "))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(data), len(data.ids)) == (200_000, 300)
    assert peak < 200_000 * 300 / 4


def test_parquet_row_groups_with_dictionaries_of_their_own(tmp_path):
    baskets = [["tea", "milk"], None, ["jam", None], [], ["milk", "jam"], ["bread"]]
    pq.write_table(pa.table({"items": baskets}), path := tmp_path / "a.parquet", row_group_size=2)
    assert list(fimbench.read(path)) == [
        ("milk", "tea"),
        (),
        ("jam",),
        (),
        ("jam", "milk"),
        ("bread",),
    ]
