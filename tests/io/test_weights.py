import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import fimbench
from fimbench import FimbenchError

ROWS = [["stroke", "flu"], ["gout"]]
ONE, LEVEL_1, LEVEL_3, LEVEL_5 = [1, 1, 1], [0, 1, 3], [3, 5, 7], [7, 9, 10]


def local(data):
    return data.grades.triangles[data.grades.codes].tolist()


def test_local_weights_follow_their_items(read):
    expected = [LEVEL_3, LEVEL_5, ONE]
    assert local(fimbench.read([{"b": "+++++", "a": [3, 5, 7]}, ["c"]])) == expected
    assert (
        local(read("visit,finding,severity / 1,b,2 / 2,c, / 1,a,+++ / 1,b,5 / 2,d,0")) == expected
    )
    assert local(read('id,b,a,c / 1,5,"(3, 5, 7)",0 / 2,,,1;1;1')) == expected
    assert (
        local(fimbench.read([fimbench.read([{"b": 5, "a": 3}]), fimbench.read([["c"]])]))
        == expected
    )
    for table in (sparse.csr_array([[3, 5, 0]]), np.array([[3, 5, 0]])):
        assert local(fimbench.read(table, layout="grades")) == expected[:2]


def test_numbers_beside_weights_are_not_quietly_quantities(read):
    text = "a,b,c / 3,0,0 / 0,5,0 / 1,0,0"
    with pytest.raises(FimbenchError, match='layout="grades"'):
        read(text, weights={"a": 2})
    assert local(read(text, weights={"a": 2}, layout="grades")) == [LEVEL_3, LEVEL_5, LEVEL_1]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("w.csv", "stroke,5\nflu,1"),
        ("w.csv", "item,weight\nStroke,+++++\nflu,'+\n,"),
        ("w.csv", "Harm\n\nlevel;disease;source\n5,0;stroke;WHO 2019\n1;flu;"),
        ("w.csv", 'item,weight\nstroke,"(7, 9, 10)"\nflu,0 1 3'),
        ("w.csv", "item,weight\nstroke,(7,9,10)\nflu,1"),
        ("w.csv", "high,middle,low,item\n10,9,7,stroke\n3,1,0,flu"),
        ("w.tsv", "stroke\t7\t9\t10\nflu\t1"),
        ("w.json", '{"stroke": [7, 9, 10], "flu": "+"}'),
    ],
)
def test_a_file_of_weights(saved, name, text):
    data = fimbench.read(ROWS, weights=(path := saved(text, name)))
    assert data.item_weights.tolist() == [LEVEL_1, ONE, LEVEL_5]
    assert data.files == (path,)
    assert "no weight, so (1, 1, 1), for gout" in data.notes


def test_weights_from_pandas_and_for_numbered_items(saved):
    frame = pd.DataFrame({"item": ["stroke", "flu"], "weight": [5, 1]})
    for weights in (frame, frame.set_index("item").weight):
        assert fimbench.read(ROWS, weights=weights).item_weights.tolist() == [LEVEL_1, ONE, LEVEL_5]
    data = fimbench.read([[1, 3, 5]], weights=saved("3,5\n5,1\n"))
    assert data.item_weights.tolist() == [ONE, LEVEL_5, LEVEL_1]


@pytest.mark.parametrize("bad", [0, 6, 2.5, True, "high", "++++++", (3, 2, 1), (1, 2), (-1, 0, 1)])
def test_a_bad_weight_is_refused(bad):
    with pytest.raises(FimbenchError, match="of 'flu' is neither a level"):
        fimbench.read(ROWS, weights={"flu": bad})
    with pytest.raises(FimbenchError, match="neither a level"):
        fimbench.read([{"a": 1}, {"flu": bad}])


def test_a_weight_for_no_item_does_not_pass_silently():
    with pytest.raises(FimbenchError, match="Did you mean 'stroke'"):
        fimbench.read(ROWS, weights={"flu": 1, "strok": 5})
    with pytest.raises(FimbenchError, match="No weight is for an item"):
        fimbench.read(ROWS, weights={"asthma": 1})
    with pytest.warns(UserWarning, match="not in the data: asthma"):
        assert "asthma" in fimbench.read(ROWS, weights={"flu": 1, "asthma": 2}).describe()


@pytest.mark.parametrize("bad", [[1], [1, -1], [1, 0.5], [1, np.nan], [1, np.inf], ["a", "b"]])
def test_bad_row_weights_are_refused(bad):
    with pytest.raises(FimbenchError, match="row_weights"):
        fimbench.read(ROWS, row_weights=bad)


def test_weights_leave_data_that_is_read_unchanged():
    data = fimbench.read(ROWS)
    assert fimbench.read(data) is data
    assert (fimbench.read(data, row_weights=[2, 3]).total, data.total) == (5, 2)
