import pytest
from support import as_dict, shared

import fimbench

DATA = shared("data")


@pytest.mark.parametrize(
    ("name", "rows", "items", "min_count", "sets"),
    [
        ("surveys/911_1000.csv", 999, 43, 100, 14_572),
        ("formats/groceries.csv", 9835, 169, 99, 333),
        ("formats/BreadBasket_DMS.csv", 9531, 95, 96, 63),
        ("formats/DMAddins_SampleData.xlsx", 13_050, 37, 131, 113),
        ("formats/supermarket.arff.xz", 4627, 124, 926, 640),
        ("formats/vote.arff", 435, 34, 174, 118),
        ("formats/weather.nominal.arff", 14, 12, 2, 104),
        ("formats/mushroom.D90.N8124.C2.num", 8124, 90, 4062, 163),
        ("formats/spmf-contextPasquierWithNames.txt", 5, 5, 2, 15),
    ],
)
def test_known_figures(name, rows, items, min_count, sets):
    data = fimbench.read(DATA / name, sheet="Associate" if name.endswith("xlsx") else None)
    assert (len(data), len(data.items)) == (rows, items)
    assert fimbench.count(data, min_count=min_count) == sets


def test_the_three_groceries_files_give_the_same_sets():
    paths = sorted(DATA.glob("formats/groceries*"))
    # The files spell some products differently.
    names = {"UHT-milk": "uht-milk", "potted plants": "pot plants"}
    first, second, third = (
        {frozenset(names.get(x, x) for x in items): n for items, n in as_dict(found).items()}
        for found in (fimbench.mine(path, min_count=99) for path in paths)
    )
    assert first == second == third


@pytest.mark.parametrize(
    ("name", "rows", "left_out"),
    [
        ("formats/student-mat-semicolon.csv", 395, ""),
        ("surveys/titanic.csv", 891, "left out: PassengerId, Name, Ticket"),
        ("surveys/thanksgiving-2015-poll-data.csv", 1058, "left out: RespondentID"),
        ("surveys/psqi-studentlife.csv", 84, "left out: uid"),
        ("surveys/psqi-components-ds004902.tsv", 71, "left out: participant_id"),
    ],
)
def test_surveys_are_answers(name, rows, left_out):
    data = fimbench.read(DATA / name)
    assert (data.layout, len(data)) == ("answers", rows)
    assert left_out in data.describe()
