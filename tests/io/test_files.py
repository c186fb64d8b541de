import bz2
import csv
import gzip
import io
import json
import lzma
import random
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fimbench
from fimbench import FimbenchError
from fimbench.io import files, limits
from fimbench.io.formats.delimited import read_delimited
from fimbench.io.reading import read_table

ORDERS = "Order,Item,Qty\n1,crème brûlée,1.5\n1,tea,1\n2,tea,2\n2,jam,0.0\n"
ROWS = [("crème brûlée", "tea"), ("tea",)]


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.csv", content)
    return buffer.getvalue()


SAVED_AS = {
    "semicolons": ORDERS.replace(",", ";").replace(".", ","),
    "tabs": ORDERS.replace(",", "\t"),
    "excel's separator line": "sep=;\n" + ORDERS.replace(",", ";"),
    "crlf": ORDERS.replace("\n", "\r\n"),
    "cr": ORDERS.replace("\n", "\r"),
    "no last newline": ORDERS.strip(),
    "stray spaces": ORDERS.replace(",", " , ").replace("\n", "\xa0\n"),
    "quoted": "\n".join('"' + line.replace(",", '","') + '"' for line in ORDERS.splitlines()),
    "title": "Sales, May\n\n" + ORDERS,
    "padded title": "Sales,,\nBy:,Ann,\n,,\n" + ORDERS,
    "units": ORDERS.replace("Qty\n", "Qty\n,,kg\n"),
    "empty rows": ORDERS.replace("\n", "\n,,\n\n"),
    "capitals": ORDERS.replace("Order,Item,Qty", "ORDER,item,QTY"),
    "joined files": ORDERS.replace("2,tea", "Order,Item,Qty\n2,tea"),
    "decomposed": ORDERS.replace("è", "e\u0300"),
    "bom": ORDERS.encode("utf-8-sig"),
    "utf-16": ORDERS.encode("utf-16"),
    "windows": ORDERS.encode("cp1252"),
    "gzip": gzip.compress(ORDERS.encode(), mtime=0),
    "xz": lzma.compress(ORDERS.encode()),
    "bzip2": bz2.compress(ORDERS.encode()),
    "zip": zipped(a=ORDERS),
    "zip of parts": zipped(a=ORDERS.split("1,tea")[0], b="ITEM,QTY,ORDER\ntea,1,1\ntea,2,2\n"),
}


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("block", [files.BLOCK, 40])
def test_a_file_as_people_save_it_gives_the_clean_result(saved, monkeypatch, way, block):
    monkeypatch.setattr(files, "BLOCK", block)
    assert list(fimbench.read(saved(SAVED_AS[way]))) == ROWS


def test_folders_globs_and_streams(saved, monkeypatch):
    first = saved("order,item\n1,a\n2,a\n", "parts/0.csv")
    second = saved("item,order\nb,1\n", "parts/1.csv")
    saved("", "parts/_SUCCESS")
    saved("", "parts/2.csv")
    for source in (first.parent, str(first.parent / "*.csv"), [first, second]):
        data = fimbench.read(source)
        assert list(data) == [("a", "b"), ("a",)]
        assert data.files[:2] == (first, second)
    packed = io.BufferedReader(io.BytesIO(SAVED_AS["gzip"]))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(packed))
    assert list(fimbench.read("-")) == list(fimbench.read(io.StringIO(ORDERS))) == ROWS
    saved("name,age\nAnn,3\n", "parts/3.csv")
    with pytest.raises(FimbenchError, match=r"3\.csv: Its columns \(name, age\)"):
        fimbench.read(first.parent)


def test_formats_with_numbers(read):
    assert list(read("3 1 2  /  / 2\t10", "a.dat")) == [(1, 2, 3), (2, 10)]
    spmf = "@CONVERTED_FROM_TEXT / @ITEM=1=whole milk / @ITEM=2=tea / # note / 1 2 / 2"
    assert list(read(spmf, "a.txt")) == [("tea", "whole milk"), ("tea",)]
    assert list(read("#a #b / #b", "a.txt")) == [("#a", "#b"), ("#b",)]


def test_arff_dense_and_sparse(read):
    head = "% c / @RELATION r / @attribute 'a b' {0,1} / @attribute c {\"x,y\",z} / @data / "
    expected = [("a b=1", "c=x,y"), ("c=z",)]
    assert list(read(head + '1,"x,y" / ?, z % c', "a.arff")) == expected
    assert list(read(head + "{0 1} / {1 z}", "a.arff")) == expected
    flags = (
        "@relation r / @attribute a {0,1} / @attribute b numeric / @data / {0 1,1 1} / {} / {1 1}"
    )
    assert list(read(flags, "a.arff")) == [("a", "b"), (), ("b",)]


def test_a_workbook(tmp_path):
    lines = pd.DataFrame({"Order": [1, 1, 2], "Item": ["007", 7, 7.0]})
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        pd.DataFrame({"Read me": ["hello"]}).to_excel(book, sheet_name="Notes", index=False)
        lines.to_excel(book, sheet_name="May", index=False, startrow=2, startcol=1)
    assert list(fimbench.read(path)) == [("007", "7"), ("7",)]
    with pd.ExcelWriter(path) as book:
        lines.to_excel(book, sheet_name="May", index=False)
        lines[:2].to_excel(book, sheet_name="June", index=False)
    with pytest.raises(FimbenchError, match='sheet="May"; or sheet="June"'):
        fimbench.read(path)
    assert len(fimbench.read(path, sheet="june")) == 1


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'a,b\nc,d\n"e,f\ng,h\n', r"Line 3 of .*a\.csv opens a quote"),
        ("a.csv", 'a,b\n"c,d\n"e",f\n', r"Line 2 of .*a\.csv opens a quote"),
        ("a.csv", ORDERS * 4 + "3,tea, green,1\n", r"a\.csv: Line 21 has more cells"),
        ("a.csv", b"a,b\n\x89PNG\0\0\0\xff", r"a\.csv is not text: line 2"),
        ("a.csv.gz", SAVED_AS["gzip"][:-12], r"a\.csv\.gz.*cut off"),
        ("a.csv.xz", SAVED_AS["xz"][:-40], r"a\.csv\.xz.*cut off"),
        ("a.zip", SAVED_AS["zip"][:-30], r"a\.zip.*cut off"),
        ("a.xlsx", "hello", r"a\.xlsx as a workbook"),
        ("a.parquet", "hello", r"a\.parquet as Parquet"),
        ("a.jsonl", '["a"]\n["b",\n', r"Line 2 of .*a\.jsonl is not JSON"),
        ("a.arff", "@attribute a {x}\n@data\nx,x\n", r"Line 3 of .*a\.arff has 2 values"),
        ("a.txt", "1 -1 2 -1 -2\n", "SPMF sequences"),
        ("a.csv", "\n\n", "no rows"),
        ("a.csv", "order,item\n", "no rows"),
    ],
)
def test_a_broken_file_is_named_with_its_line(saved, name, content, message):
    with pytest.raises(FimbenchError, match=message):
        fimbench.read(saved(content, name))


def test_a_quoted_cell_may_span_blocks(saved, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 4)
    label = "one line\n" * 9 + "more"
    assert list(fimbench.read(saved(f'a,b\n"{label}",a,b\nb\n')))[1] == ("a", "b", label)


def test_a_missing_file_gets_the_nearest_name(saved):
    with pytest.raises(FimbenchError, match=r"no file .*dta\.csv\. Did you mean 'data\.csv'"):
        fimbench.read(saved("a").with_name("dta.csv"))


@pytest.mark.parametrize("limit", ["MOST_ROWS", "MOST_ITEMS", "LONGEST_LINE", "LARGEST_FILE"])
def test_a_limit_is_refused(saved, monkeypatch, limit):
    monkeypatch.setattr(files, "BLOCK", 1000)
    monkeypatch.setattr(limits, limit, 1000)
    text = "1\n" * 2000 + " ".join(map(str, range(2000)))
    with pytest.raises(FimbenchError, match="past the limit of 1,000"):
        fimbench.read(saved(gzip.compress(text.encode(), mtime=0), "a.dat.gz"))


def test_read_table_keeps_what_was_typed(saved):
    table = read_table(saved("Survey\n\nid; Pets ;Pets\n007;None;\n8; NA ;2,5\n"))
    assert table.to_dict("list") == {
        "id": ["007", "8"],
        "Pets": ["None", "NA"],
        "Pets (2)": [None, "2,5"],
    }
    frame = read_table(pd.DataFrame({"a ": [" x", "", "NA"], "b": [1, 2, 3]}))
    assert (frame["a"].dropna().tolist(), frame["b"].sum()) == (["x", "NA"], 6)


def test_shuffled_order_lines_over_many_blocks(saved, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 1 << 16)
    seeded = random.Random(1)
    lines = [(f"SO-{seeded.randrange(5000):08}", seeded.randrange(50)) for _ in range(9000)]
    expected = {}
    for order, item in lines:
        expected.setdefault(order, set()).add(item)
    text = [f"{at},{order},{item}\n".encode() for at, (order, item) in enumerate(lines)]
    head = b"Sales\ntime,order,item\n"
    assert list(map(set, fimbench.read(saved(head + b"".join(text))))) == list(expected.values())


def test_rows_and_text_files_import_no_large_library(saved):
    program = (
        "import sys, fimbench; fimbench.read([[1]]); [*map(fimbench.read, sys.argv[1:])];"
        "print({'pandas', 'pyarrow', 'chardet'} & set(sys.modules))"
    )
    paths = [saved("1 2\n", "a.dat"), saved("order,item\n1,a\n1,b\n")]
    assert subprocess.check_output([sys.executable, "-c", program, *paths]).strip() == b"set()"


CELLS = st.text('ab1 ,;"\né', max_size=12).map(str.strip)


@given(st.lists(st.lists(CELLS, min_size=2, max_size=5), min_size=1), st.sampled_from(",;\t"))
def test_cells_are_those_that_the_csv_module_wrote(rows, sep):
    csv.writer(text := io.StringIO(), delimiter=sep).writerows(rows)
    grid = read_delimited(files.Part("a", ".csv", io.BytesIO(text.getvalue().encode())), sep)
    assert list(map(grid.row, range(len(grid)))) == rows


LABELS = st.sampled_from(["whole milk", "a,b", 'x"y', "007", "7", "é", "NA"])


@settings(max_examples=15)
@given(st.lists(st.lists(LABELS, min_size=1, max_size=4), min_size=2, max_size=8))
def test_each_format_and_layout_gives_the_rows_back(tmp_path_factory, rows):
    rows = [["tea", "jam"], *rows]
    folder, items = tmp_path_factory.mktemp("formats"), sorted({x for row in rows for x in row})
    lines = pd.DataFrame(
        [(k, x) for k, row in enumerate(rows) for x in row], columns=["id", "item"]
    )
    lines.to_csv(folder / "lines.csv", index=False)
    lines.to_parquet(folder / "lines.parquet")
    lines.to_excel(folder / "lines.xlsx", index=False)
    lines.to_json(folder / "lines.jsonl", orient="records", lines=True)
    pd.DataFrame([{x: x in row for x in items} for row in rows]).to_csv(folder / "flags.csv")
    pd.DataFrame({"items": rows}).to_parquet(folder / "lists.parquet")
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "rows.json").write_text(json.dumps(rows, indent=1))
    for path in folder.iterdir():
        assert list(map(set, fimbench.read(path))) == list(map(set, rows)), path.name


FUZZED = {
    "a.csv": ORDERS,
    "b.csv": "T\n\nid,a,b\n1,1,0\n2,0,+\n3,1,1\n",
    "c.csv": 'a,b\n"c,d",a,e\nb\n1,a\n',
    "d.txt": "@ITEM=1=a\n1 2\n2 3 4\n",
    "e.arff": "@relation r\n@attribute a {x,'y z'}\n@attribute b real\n@data\nx,1\n'y z',?\n",
    "f.arff": "@relation r\n@attribute a {0,1}\n@attribute b real\n@data\n{0 1}\n{1 2}\n",
    "g.jsonl": '{"id":1,"items":["a",2]}\n{"id":2,"items":[]}\n',
    "h.csv": "id,items\n1,\"['a','b']\"\n2,\"{a, c}\"\n",
    "i.csv": "Item 1,Item 2\na,b\nb,NA\nc,a\n",
}


@pytest.mark.parametrize("name", FUZZED)
def test_damaged_files_are_read_or_refused_but_never_crash(saved, name):
    seeded, outcomes = random.Random(name), set()
    for _ in range(150):
        content = bytearray(FUZZED[name].encode())
        for _ in range(seeded.randint(1, 4)):
            at = seeded.randrange(len(content) + 1)
            noise = seeded.choices(b",;\"'\n\r {}[]01a?@=\t\xe9", k=seeded.randint(0, 3))
            content[at : at + seeded.choice([0, 1, 1, 9])] = noise
        try:
            data = fimbench.read(saved(bytes(content), name))
        except FimbenchError:
            outcomes.add("refused")
            continue
        outcomes.add("read")
        assert data.item_counts().all(), content
        assert data.sorted().ids.tolist() == data.ids.tolist(), content
    assert outcomes == {"read", "refused"}


def test_a_title_of_one_word_is_not_mined_as_a_basket(saved):
    baskets = "tea,milk\nbread\nmilk,jam,tea\nbread,jam\n" * 40
    path = saved("Groceries\n" + baskets, "a.csv")
    with pytest.raises(FimbenchError, match=r"Line 1 \(Groceries\) could be a heading or data"):
        fimbench.read(path)
    assert len(fimbench.read(path, header=True)) == 160
    assert len(fimbench.read(saved("bread\n" + baskets, "b.csv"))) == 161
    with pytest.raises(FimbenchError, match="could be a heading"):
        fimbench.read(saved("Sales,,\ntea,milk\nbread\nmilk,jam,tea\n", "c.csv"))
