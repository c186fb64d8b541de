import gzip

import numpy as np
import pandas as pd
import pytest
from support import as_dict

import fimbench


@pytest.fixture(scope="module")
def baskets():
    return list(fimbench.dataset("T5I2D12KN40L20"))


@pytest.fixture(scope="module")
def lines(baskets):
    """Order lines in no order, so that each order is spread over the files."""
    cells = [
        (order, f"item {item}", 1 + item % 3) for order, row in enumerate(baskets) for item in row
    ]
    return pd.DataFrame(cells, columns=["Order ID", "Product", "Price"]).sample(
        frac=1, random_state=0
    )


def same(source, client, expected=None, **reading):
    data = fimbench.read(source if expected is None else expected, **reading)
    found = fimbench.mine(source, 0.01, cluster=client, **reading)
    assert as_dict(found) == as_dict(fimbench.mine(data, 0.01)) != {}
    assert found.rows == data.total
    return found


def test_an_order_in_several_files_is_one_row(client, tmp_path, lines, baskets, task_size):
    task_size("300kB")
    lines[:20].to_csv(tmp_path / "a.csv", index=False)  # in which no order has two lines
    other = lines[20:].iloc[:, ::-1].rename(columns=str.upper).astype({"ORDER ID": float})
    (tmp_path / "b.csv").write_text("Sales in May\n\n" + other[:-9].to_csv(index=False, sep=";"))
    (tmp_path / "c.csv.gz").write_bytes(gzip.compress(other[-9:].to_csv(index=False).encode()))
    (tmp_path / "d.csv").touch()
    assert same(str(tmp_path / "*.csv*"), client, lines).rows == len(baskets)


def test_a_dask_dataframe_of_order_lines(client, lines):
    dd = pytest.importorskip("dask.dataframe")
    frame = dd.from_pandas(lines.reset_index(drop=True), npartitions=3)
    same(frame, client, lines)


def test_maxfsfp_on_files_with_severities_and_weights(client, tmp_path, lines):
    graded = lines[lines["Order ID"] < 2000].rename(columns={"Price": "Severity"})
    graded = graded.assign(Severity=2 + graded["Order ID"] % 4)
    graded[::2].to_csv(tmp_path / "a.csv", index=False)
    graded[1::2].to_csv(tmp_path / "b.csv", index=False)
    common = graded["Product"].value_counts().index
    asked = {"theta": 0.1, "sigma": 0.004, "weights": {common[3]: 3}, "exclude": common[0]}

    def found(**options):
        table = fimbench.mine(tmp_path, algo="maxfsfp", **asked, **options).to_pandas()
        return sorted(table.round(9).itertuples(index=False))

    assert found(cluster=client) == found() != []


def test_parquet_row_groups_with_lists_and_a_column_of_weights(
    client, tmp_path, baskets, task_size
):
    task_size("200kB")
    frame = pd.DataFrame({"items": baskets, "times": np.arange(len(baskets)) % 3})
    for at, part in enumerate([frame[:0], frame[:9000], frame[9000:]]):
        part.to_parquet(tmp_path / f"{at}.parquet", row_group_size=2000, index=False)
    found = same(tmp_path, client, frame, row_weights="times")
    with pytest.raises(fimbench.FimbenchError):
        found.write(tmp_path / "1.parquet")


@pytest.mark.parametrize("layout", ["fimi", "baskets", "one-hot", "answers"])
def test_a_text_file_is_cut_into_pieces_that_are_read_alike(
    client, tmp_path, baskets, task_size, layout
):
    task_size("100kB")
    path, texts = tmp_path / "data.csv", [list(map(str, row)) for row in baskets * 2]
    if layout == "fimi":
        (path := tmp_path / "data.dat").write_text("\n".join(map(" ".join, texts)))
    elif layout == "baskets":  # only the last piece has words
        path.write_text("\n".join(map(",".join, texts + [["milk", texts[0][0]]] * 300)))
    elif layout == "one-hot":
        table = {f"item {item}": [int(str(item) in row) for row in texts] for item in range(9)}
        pd.DataFrame(table).to_csv(path, index=False)
    else:  # most line ends are within quotes
        table = {
            "size": [f"a\n\n\n{len(row)}" for row in texts],
            "first": [f"x{row[0]}" for row in texts],
        }
        pd.DataFrame(table).to_csv(path, index=False)
    assert path.stat().st_size > 250_000
    same(path, client)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": ""}, "no rows"),
        ({"a.parquet": "PAR1 and no more"}, "as Parquet"),
        ({"a.csv": "order,item\n1,x\n1,y\n", "b.csv": "city,rain\nOslo,3\n"}, "not the first's"),
        ({"a.csv": "order,item\n1,x\n,y\n2,x\n,z\n"}, "blank order"),
    ],
)
def test_bad_files_are_refused(client, tmp_path, files, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(fimbench.FimbenchError, match=message):
        fimbench.mine(tmp_path, 0.5, cluster=client)
