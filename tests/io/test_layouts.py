import re
import shlex

import pytest

from fimbench import FimbenchError

BASKETS = [("bread", "milk"), ("milk",), ("bread", "eggs", "milk")]
PAIRS = [("bread", "milk"), ("milk",), ("bread", "eggs")]


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("milk,bread / milk / eggs,bread,milk,milk", "baskets"),
        ("milk,bread, / milk,, / eggs,bread,milk", "baskets"),
        ("milk,bread,NA / milk,NA,NA / eggs,bread,milk", "baskets"),
        ("Items / milk,bread / milk / eggs,bread,milk", "baskets"),
        ("Sales in May /  / milk,bread / milk / eggs,bread,milk", "baskets"),
        ("T1,milk,bread / T2,milk / T3,eggs,bread,milk", "baskets"),
        ("id,items / 1,milk,bread / 2,milk / 3,eggs,bread,milk", "baskets"),
        ("n,Item 1,Item 2,Item 3 / 2,milk,bread, / 1,milk,, / 3,eggs,bread,milk", "baskets"),
        ("0,1,2 / milk,bread, / milk,, / eggs,bread,milk", "baskets"),
        (",0,1,2 / 0,milk,bread, / 1,milk,, / 2,eggs,bread,milk", "baskets"),
        ("order,item / 7,milk / 007,milk / 9,eggs / 7,bread / 9,milk / 9,bread", "order lines"),
        ("order,item / 1,milk / 2,milk / 3,eggs / 1.0,bread / 3,milk / 3,bread", "order lines"),
        ("order,item / 1,milk / ,bread / 2,milk / 3,eggs / ,milk / ,bread", "order lines"),
        (
            "InvoiceNo,StockCode,Description,Quantity,CustomerID / 1,A,milk,1,5 / 1,B,bread,2,5"
            " / 2,A,milk,1,5 / 2,C,eggs,-1,5 / 3,A,milk,1,6 / 3,B,bread,1,6 / 3,C,eggs,9,6",
            "order lines",
        ),
        ("milk,bread,eggs / 1,1,0 / 1,0, / 1,1,1", "one-hot table"),
        ("milk,bread,eggs / 1.0,1.0,NaN / 1.0,0.0,0.0 / 1.0,1.0,1.0", "one-hot table"),
        ("id,milk,bread,eggs / 1,True,TRUE,false / 2,yes,No,no / 3,Y,y,1", "one-hot table"),
        (",milk,bread,eggs / 0,1,1,0 / 1,1,0,0 / 2,1,1,1", "one-hot table"),
        ("milk,bread,eggs / T1,1,1,0 / T2,1,0,0 / T3,1,1,1", "one-hot table"),
        ("who,milk,bread,eggs / Ann,x,x, / Bo,x,, / Cy,x,x,x", "one-hot table"),
        ("milk,bread,eggs,tea,jam / 12,1,0,0,0 / 2.5,0,0,0,0 / 1,3,6,0,0", "one-hot table of q"),
        ("patient,milk,bread,eggs / A1,+,++, / A2,+++,, / A3,2,+,+", "table of grades"),
        ('id,items / 1,"milk, bread" / 2,milk / 3,"eggs,bread,milk"', "lists"),
        ("1\tmilk,bread / 2\tmilk / 3\teggs,bread,milk", "lists"),
        ("1.5.2024,milk,bread / 1.5.2024,milk / 2.5.2024,eggs,bread,milk", "baskets"),
        ("milk,bread,eggs,Total / 1,1,0,2 / 1,0,0,1 / 1,1,1,3", "one-hot table"),
        ("id,items / 1,milk|bread / 2,milk / 3,eggs|bread|milk", "lists"),
        ("id;items / 1;milk,bread / 2;milk / 3;eggs,bread,milk", "lists"),
        ('"milk,bread" / milk / "eggs,bread,milk"', "lists"),
        (
            """id,bought / 1,"['milk', 'bread']" / 2,['milk'] / 3,"['eggs', 'bread', 'milk']\"""",
            "lists",
        ),
    ],
)
def test_a_layout_needs_no_options(read, text, layout):
    data = read(text)
    assert list(data) == BASKETS
    assert data.layout.startswith(layout)


def test_answers_keep_na_and_none_and_lose_blanks(read):
    data = read("id,region,pets,hours / 1,NA,None,7 / 2,EU,,7.0 / 3,NA,cat,6.50")
    assert list(data) == [
        ("hours=7", "pets=None", "region=NA"),
        ("hours=7", "region=EU"),
        ("hours=6.5", "pets=cat", "region=NA"),
    ]
    assert repr(data) == "<Transactions: answers, 3 rows, 6 items; columns left out: id>"


def test_a_multiple_choice_is_split(read):
    data = read("sex,pets,age / F,cat;dog,3 / M,dog,4 / F,dog;cat,4 / M,cat,3")
    assert next(iter(data)) == ("age=3", "pets=cat", "pets=dog", "sex=F")


def test_a_scale_shared_by_questions_is_not_a_basket(read):
    data = read("Q1,Q2,Q3 / " + " / ".join(["agree,agree,no view", "no view,agree,no view"] * 4))
    assert data.items == ["Q1=agree", "Q1=no view", "Q2=agree", "Q3=no view"]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("007,7 / 7,8,9", ["007", "7", "8", "9"]),
        ("1.0,2 / 1,2.0,3", [1, 2, 3]),
        ("250.0,250.01 / 250,250.0,401", ["250", "250.0", "250.01", "401"]),
        ("NA,milk / None,NA,milk", ["NA", "None", "milk"]),
        ('5" nail,"a ""b"", c" / "Best" tea,5" nail,x', ['"Best" tea', '5" nail', 'a "b", c', "x"]),
    ],
)
def test_labels_are_neither_merged_nor_split(read, text, items):
    assert read(text).items == items


def test_a_comma_in_a_products_name_makes_no_list(read):
    data = read('order,item / 1,"Shirt, L" / 1,"Cap, L" / 2,"Shirt, M" / 2,"Cap, M"')
    assert data.items == ["Cap, L", "Cap, M", "Shirt, L", "Shirt, M"]


def test_near_twins_are_named(read):
    assert "Milk / milk" in read("milk,tea / Milk,tea,jam").describe()


@pytest.mark.parametrize(
    ("text", "first_choice"),
    [
        ("1,milk / 1,bread / 2,milk / 3,bread / 3,eggs", PAIRS),
        ("nummer,ware / 1,milk / 1,bread / 2,milk / 3,bread / 3,eggs", PAIRS),
        ("milk bread / milk / bread eggs", PAIRS),
        ("id,bought / 1,milk bread / 2,milk / 3,bread eggs", PAIRS),
        (
            "member,date,item / 1,May,milk / 1,May,bread / 1,June,milk / 2,May,bread / 2,May,eggs",
            PAIRS,
        ),
        ("order,item,product / 1,milk,a / 1,bread,a / 2,milk,b / 3,bread,a / 3,eggs,a", PAIRS),
        ("1,7,8 / 2,7 / 3,8 / 4,9 / 5,7", [(1, 7, 8), (2, 7), (3, 8), (4, 9), (5, 7)]),
        (
            "shop,a,b,c,d / N,1,0,0,0 / S,0,1,0,0 / N,0,0,1,0 / S,0,0,0,1",
            [("a",), ("b",), ("c",), ("d",)],
        ),
    ],
)
def test_a_doubt_is_settled_by_any_options_that_it_suggests(read, text, first_choice):
    with pytest.raises(FimbenchError) as doubt:
        read(text)
    readings = []
    for choice in str(doubt.value).rpartition(" Add ")[2].split("; or "):
        typed = shlex.split(re.match(r'(?:\w+=(?:"[^"]*"|\w+) ?)+', choice)[0])
        readings.append(list(read(text, **dict(option.split("=") for option in typed))))
    assert readings[0] == first_choice
    assert readings[1] != first_choice


def test_a_first_line_that_may_be_a_header_is_asked_about(read):
    with pytest.raises(FimbenchError, match="header=True; or header=False"):
        read("a,b / c,d / e,f")
    assert len(read("a,b / c,d / e,f", header=False)) == 3
    assert read("a,b / c,d / e,f", header=True, layout="answers").items[0] == "a=c"
    assert list(read("x / y / order,item / 1,a / 1,b", header=3)) == [("a", "b")]


def test_a_slip_in_a_one_hot_table_is_named(read):
    with pytest.raises(FimbenchError, match="Row 2 has 'o' under 'b'"):
        read("a,b / 1,0 / 1,o / 0,1 / 1,1 / 0,1")


def test_a_blank_in_a_single_column_is_a_row(read):
    assert list(read("x / 1 /  / 0")) == [("x",), (), ()]


def test_columns_are_named_in_any_case_or_by_place(read):
    text = "Beleg Nr,Zeit,Ware / 1,9,milk / 1,9,bread / 2,9,milk / 3,8,bread / 3,8,eggs"
    assert list(read(text, id="beleg_nr", item="WARE")) == PAIRS
    assert list(read(text, id=1, item=3)) == PAIRS
    with pytest.raises(FimbenchError, match="Did you mean 'Ware'"):
        read(text, id=1, item="Waren")


def test_row_weights_come_from_a_column(read):
    data = read("a,b,n / 1,0,7 / 1,1,2", row_weights="n")
    assert (data.items, data.total, data.item_counts().tolist()) == (["a", "b"], 9, [9, 2])


def test_what_is_left_out_is_named(read):
    data = read(
        "Report /  / order,item,qty,price / 1,a,1,2 /  / 1,b,0,2 / ,c,1,2 / 2,a,1,2 / Total,,3,8"
    )
    assert data.describe() == (
        'order lines (id="order" item="item"), 2 rows, 1 items; 2 lines left out: Report, Total; '
        "1 empty line left out; columns left out: price; 1 line with no order left out; "
        "1 line with qty 0 or less left out"
    )
