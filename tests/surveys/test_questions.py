import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fimbench import FimbenchError
from fimbench.surveys import targets
from fimbench.surveys.binning import find_edges
from fimbench.surveys.parsing import read_cells
from fimbench.surveys.questions import as_question
from fimbench.surveys.tables import load


def answers(**columns):
    """{label: rows}, or the reason for which the first column is left out."""
    table, found = load(pd.DataFrame(columns), None), {}
    for cells in read_cells(table, {}):
        if isinstance(question := as_question(cells, np.ones(table.rows, bool), 1), str):
            return question
        found |= {label: (question.codes == code).sum() for code, label in question.answers.items()}
    return found


@pytest.mark.parametrize("spell", [int, float, str, "{}.0".format, "{},00".format, "${}".format])
def test_numbers_become_round_ranges(spell):
    ages = [spell(age) for age in range(1, 81)] * 2
    assert answers(x=ages) == {"x<20": 38, "x=20 to 39": 40, "x=40 to 59": 40, "x>=60": 42}


def test_fractions_thousands_and_words_among_numbers():
    assert list(answers(x=np.arange(400) / 100)) == ["x<1", "x=1 to <2", "x=2 to <3", "x>=3"]
    pay = [f"{100 * at:,}" for at in range(20)] * 3
    assert answers(x=[*pay, "Refused", "n/a"]) == {"x<1000": 30, "x>=1000": 30, "x=Refused": 1}


def test_a_long_column_is_read_like_a_short_one():
    cells = [*(f"{at / 100}" for at in range(400)), "N/A", None]
    assert answers(x=cells * 20) == {label: 20 * rows for label, rows in answers(x=cells).items()}
    assert answers(x=[*cells * 20, "Refused"])["x=Refused"] == 1


def test_a_crowd_at_zero_gets_its_own_range():
    assert answers(x=[0] * 300 + list(range(1, 21))) == {"x<1": 300, "x>=1": 20}


@given(st.lists(st.floats(-1e12, 1e12), min_size=2, unique=True), st.integers(2, 4))
def test_edges_split_the_numbers(numbers, ranges):
    edges = find_edges(np.sort(numbers), ranges)
    assert 0 < len(edges) < ranges
    assert min(numbers) < edges[0] <= edges[-1] <= max(numbers)


def test_likert_codes_stay():
    assert answers(x=list(range(11)) * 3) == {f"x={code}": 3 for code in range(11)}


def test_spellings_of_an_answer_are_one():
    cells = ["yes", "Yes", "Yes ", "None", "NA", None, "?"]
    assert answers(x=cells) == {"x=Yes": 3, "x=None": 1}


def test_na_is_an_answer_among_codes():
    assert answers(x=["NA", "EU", "SA"]) == {"x=NA": 1, "x=EU": 1, "x=SA": 1}


@pytest.mark.parametrize("mark", [";", ", ", " | "])
def test_a_list_of_ticks_is_split(mark):
    lists = [
        ["Bus", "Car (own, hired)"],
        ["Car (own, hired)", "Bus"],
        ["Bus"],
        ["Car (own, hired)"],
    ]
    assert answers(x=[*map(mark.join, lists), "Bus", None]) == {
        "x=Bus": 4,
        "x!=Bus": 1,
        "x=Car (own, hired)": 3,
        "x!=Car (own, hired)": 2,
    }


def test_a_list_of_codes_is_split():
    assert answers(x=["1", "1,2", "1,2,3", "3"])["x=2"] == 2
    assert answers(x=[[1], [1, 2], [1, 2, 3], [3], None])["x!=2"] == 2


@pytest.mark.parametrize(
    "cells",
    [
        ["Yes, often", "Yes, rarely", "No"],
        ["Yes, always", "Yes, at times", "No, always", "No, at times", "Refused"],
        ["Yes", "Yes, often", "No", "No, never"],
        ["$0 to $9,999", "$10,000 to $24,999", "$25,000 to $49,999", "$50,000 and up", "Refused"],
        ["Some college; no degree", "Degree"],
    ],
)
def test_punctuation_in_an_answer_is_no_list(cells):
    assert answers(x=cells) == {f"x={cell}": 1 for cell in cells}


@pytest.mark.parametrize(
    ("heading", "mark"), [("Pets - {}", "{}"), ("Pets [{}]", "x"), ("Pets_{}", "1")]
)
def test_a_checklist_counts_only_those_who_ticked_something(heading, mark):
    ticks = {"cat": [1, 1, 0, 0, 0], "dog": [0, 1, 1, 1, 0]}
    columns = {
        heading.format(pet): [mark.format(pet) if tick else None for tick in ticks[pet]]
        for pet in ticks
    }
    assert answers(**columns) == {"Pets=cat": 2, "Pets!=cat": 2, "Pets=dog": 3, "Pets!=dog": 1}


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("x", list(range(100, 200)), "ids"),
        ("patient_id", [7 * at for at in range(50)] * 3, "ids"),
        ("x", [f"remark {at}" for at in range(50)], "free text"),
        ("x", ["Yes", None] * 20, "always the same"),
        ("x", [None] * 20, "too few answers"),
    ],
)
def test_left_out(name, cells, reason):
    assert answers(**{name: cells}) == reason


def outcome(target):
    columns = {
        "Mood": ["Low", "Very low", "Fine, thanks", None],
        "Age": ["30", "65", "70,5", "Refused"],
        "BMI>30?": ["yes", "no", "No", "n/a"],
        "Income": ["<=50K", ">50K", ">50K", "<=50K"],
    }
    table = load(pd.DataFrame(columns), None)
    found = targets.outcome(targets.parse(target, list(columns)), read_cells(table, {}))
    return "".join(np.where(found.known, np.where(found.cases, "y", "n"), "?"))


@pytest.mark.parametrize(
    ("target", "rows"),
    [
        ("Mood=Low", "ynn?"),
        (" mood == LOW | very low", "yyn?"),
        ("Mood=Fine, thanks", "nny?"),
        ("Mood:not:Low", "nyy?"),
        ("Age>65", "nny?"),
        ("Age:above:65", "nny?"),
        ("Age:at_least:65", "nyy?"),
        ("Age ≤ 65", "yyn?"),
        ("Age=65.0", "nynn"),
        ("BMI>30?", "ynn?"),
        ("BMI>30?=no", "nyy?"),
        ("BMI>30?=1", "ynn?"),
        ("Income=>50K", "nyyn"),
        ("Income=<=50K", "ynny"),
    ],
)
def test_targets(target, rows):
    assert outcome(target) == rows


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (None, "Columns: Mood, Age"),
        ("Moood=Low", "Did you mean 'Mood'"),
        ("Mood=High", "Mood holds Fine, thanks, Low, Very low"),
        ("Mood", "target=COLUMN=VALUE"),
        ("Age", ":above:"),
        ("Mood>2", "compares numbers"),
        ("Age>old", "compares numbers"),
        ("Age>99", "No row"),
        ("Age>1", "Every row"),
    ],
)
def test_bad_targets(target, message):
    with pytest.raises(FimbenchError, match=message):
        outcome(target)
