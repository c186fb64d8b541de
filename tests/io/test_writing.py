import csv
import os
from dataclasses import dataclass

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fimbench
from fimbench import FimbenchError, Patterns, TooManyResults
from fimbench.io.writers import excel, text
from fimbench.io.writing import check_target, writer
from fimbench.itemsets import Itemsets
from fimbench.result import Result


def patterns(sets, counts):
    """Each set's ids are in falling order, as a search may leave them."""
    data = fimbench.read(sets)
    ids = [data.ids_of(row)[::-1] for row in sets]
    return Patterns.from_pairs(data, list(zip(ids, counts, strict=True)))


def members(cell):
    assert cell[0] + cell[-1] == "{}"
    return next(csv.reader([cell[1:-1]], skipinitialspace=True))


@dataclass(eq=False, repr=False)
class Mixed(Result):
    noun, source = "rows", None
    left: Itemsets
    note: np.ndarray
    right: Itemsets
    score: np.ndarray

    def columns(self):
        return self.stored() | {"good": self.score > 0}


def mixed():
    notes = np.array(["=1+1", "-1", 'a,"b"', None], object)
    left, right = fimbench.read([["=A1"], [], ["b", "c"], ["b"]]), fimbench.read([[-1, 2]] * 4)
    sides = [Itemsets(side.offsets, side.ids, side.items) for side in (left, right)]
    return Mixed(sides[0], notes, sides[1], np.array([0.1, np.inf, np.nan, -2e-9]))


LABELS = st.text('ab=-1 ,;{}"\né' + "x" * 20, min_size=1, max_size=40).filter(str.strip)
SETS = st.lists(st.tuples(st.lists(LABELS, unique=True), st.integers(0, 2**62)), max_size=6)


@settings(max_examples=30)
@given(SETS)
def test_each_table_format_reads_back(tmp_path_factory, pairs):
    sets, counts = [labels for labels, _ in pairs], [count for _, count in pairs]
    result, folder = patterns(sets, counts), tmp_path_factory.mktemp("out")
    for ending in ("csv", "tsv", "parquet", "xlsx"):
        with writer(folder / f"a.{ending}", result) as file:
            file.add(result[:2])
            file.add(result[2:])
    for frame, as_list in [
        (pd.read_csv(folder / "a.csv"), members),
        (pd.read_csv(folder / "a.tsv", sep="\t"), members),
        (pd.read_parquet(folder / "a.parquet"), list),
    ]:
        assert list(frame) == ["itemset", "count", "support"]
        assert list(map(as_list, frame["itemset"])) == list(map(sorted, sets))
        assert frame["count"].tolist() == counts
        assert frame["support"].astype(float).tolist() == pytest.approx(result.supports, rel=1e-15)
    assert list(map(members, pd.read_excel(folder / "a.xlsx", engine="openpyxl").itemset)) == list(
        map(sorted, sets)
    )


def test_csv_and_fimi_text_are_plain(tmp_path):
    result = patterns([[10, -1, 2], [2]], [1, 2])
    result.write(tmp_path / "a.csv")
    result.write(tmp_path / "a.txt")
    assert (tmp_path / "a.csv").read_text() == (
        'itemset,count,support\n"{-1, 2, 10}",1,0.5\n"{2}",2,1\n'
    )
    assert (tmp_path / "a.txt").read_text() == "10 2 -1 (1)\n2 (2)\n"
    assert list(fimbench.read(tmp_path / "a.csv", item="itemset")) == [(-1, 2, 10), (2,)]


def test_many_rows_pass_through_a_small_buffer(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "ROWS_A_STEP", 70)
    monkeypatch.setattr(text, "BYTES_A_WRITE", 50)
    sets = [[f"item {k}", "x" * k] for k in range(1, 200)]
    patterns(sets, range(199)).write(tmp_path / "a.txt")
    expected = [f'{long} "{short}" ({k})' for k, (short, long) in enumerate(sets)]
    assert (tmp_path / "a.txt").read_text().splitlines() == expected


def test_any_columns_are_written_and_text_stays_text(tmp_path):
    for ending in ("csv", "xlsx", "parquet"):
        mixed().write(tmp_path / f"a.{ending}")
    assert list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))[1:] == [
        ["{=A1}", "'=1+1", "{-1, 2}", "0.1", "True"],
        ["{}", "-1", "{-1, 2}", "inf", "True"],
        ["{b, c}", 'a,"b"', "{-1, 2}", "nan", "False"],
        ["{b}", "", "{-1, 2}", "-2e-9", "False"],
    ]
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        ("{=A1}", "s"), ("=1+1", "s"), ("{-1, 2}", "s"), (0.1, "n"), (True, "b"),
    ]  # fmt: skip
    assert pd.read_parquet(tmp_path / "a.parquet").note[0] == "=1+1"


def test_a_page_holds_every_batch(tmp_path):
    result = patterns([["a"], ["b"], ["c"]], [1, 1, 1])
    with writer(tmp_path / "a.html", result) as file:
        file.add(result[:1])
        file.add(result[1:])
    assert "3 itemsets" in (tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("ending", ["csv", "txt", "parquet", "xlsx", "html"])
def test_a_failure_leaves_the_older_file_whole(saved, ending):
    path, result = saved("older", f"a.{ending}"), patterns([["a"]], [1])
    with pytest.raises(KeyboardInterrupt), writer(path, result) as file:
        file.add(result)
        raise KeyboardInterrupt
    assert [(each, each.read_text()) for each in path.parent.iterdir()] == [(path, "older")]


def test_a_replaced_file_keeps_its_privacy(saved):
    (path := saved("older")).chmod(0o600)
    patterns([["a"]], [1]).write(path)
    assert path.stat().st_mode & 0o777 == 0o600


def test_an_input_is_never_overwritten(saved):
    path = saved("a,b\nb\n")
    result = Patterns.from_pairs(fimbench.read(path), [([0], 1)])
    os.link(path, hard := path.with_name("hard.csv"))
    (soft := path.with_name("soft.csv")).symlink_to(path)
    for target in (path, hard, soft):
        with pytest.raises(FimbenchError, match="is an input"):
            result.write(target)
    assert path.read_text() == "a,b\nb\n"


@pytest.mark.parametrize(
    ("name", "message"), [("no/a.csv", "no folder"), ("a.doc", "end its name"), ("", "not a file")]
)
def test_a_bad_target_is_refused(tmp_path, name, message):
    with pytest.raises(FimbenchError, match=message):
        check_target(tmp_path / name)


def test_a_sheet_is_never_cut_short(tmp_path, monkeypatch):
    monkeypatch.setattr(excel, "MOST_ROWS", 1)
    with pytest.raises(TooManyResults, match=r"\.parquet"):
        patterns([["a"], ["b"]], [1, 1]).write(tmp_path / "a.xlsx")
