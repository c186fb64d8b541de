from datetime import time
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import shared

import fimbench
from fimbench.surveys.sleep import answers

CODED = [*(f"q5{letter}" for letter in "abcdefghij"), "q6", "q7", "q8", "q9"]
GOOD = {"q1": "23:00", "q2": 10, "q3": "07:00", "q4": 8} | dict.fromkeys(CODED, 0)
HCP = (
    "BedTime Min2Asleep GetUpTime AmtSleep Latency30Min WakeUp Bathroom Breathe Snore TooCold "
    "TooHot BadDream Pain Other Quality SleepMeds DayStayAwake DayEnthusiasm"
)


def scores(*rows, **options):
    return fimbench.psqi(pd.DataFrame([GOOD | row for row in rows]), **options)


def by_the_sheet(latency, in_bed, slept, codes):
    """In exact arithmetic, with the times in minutes."""
    q, percent = dict(zip(CODED, codes, strict=True)), Fraction(100 * slept, in_bed)
    wait = 0 if latency <= 15 else 1 if latency <= 30 else 2 if latency <= 60 else 3
    return [
        q["q6"],
        (wait + q["q5a"] + 1) // 2,
        0 if slept >= 420 else 1 if slept >= 360 else 2 if slept >= 300 else 3,
        0 if percent >= 85 else 1 if percent >= 75 else 2 if percent >= 65 else 3,
        (sum(codes[1:10]) + 8) // 9,
        q["q7"],
        (q["q8"] + q["q9"] + 1) // 2,
    ]


def in_steps(low, high, step):
    return st.sampled_from(range(low, high + 1, step))


RECORDS = st.tuples(
    in_steps(0, 1430, 10),
    st.sampled_from([0, 15, 16, 30, 31, 60, 61]),
    in_steps(300, 720, 20),
    in_steps(180, 600, 15),
    st.lists(st.integers(0, 3), min_size=14, max_size=14),
)


@settings(max_examples=30)
@given(st.lists(RECORDS, min_size=1, max_size=15))
def test_components_follow_the_scoring_sheet(records):
    def clock(minutes):
        return f"{time(minutes // 60 % 24, minutes % 60):%I:%M %p}"

    found = scores(
        *(
            dict(zip(GOOD, [clock(bed), wait, clock(bed + stay), slept / 60, *codes], strict=True))
            for bed, wait, stay, slept, codes in records
        )
    )
    expected = np.array([by_the_sheet(*record[1:]) for record in records])
    assert found.components.tolist() == expected.tolist()
    assert found.column("PSQI").tolist() == expected.sum(axis=1).tolist()
    assert found.column("poor_sleep").tolist() == (expected.sum(axis=1) > 5).tolist()


def test_an_efficiency_on_an_edge_is_not_lost_to_rounding():
    assert scores({"q1": "22:00", "q4": 5.85}).column("sleep_efficiency").tolist() == [2]


TYPED = {
    answers.bed_time: {
        "23:30": 23.5,
        "11:30": 23.5,
        "11.30 p.m.": 23.5,
        "2330": 23.5,
        "23h30": 23.5,
        "23:30:00": 23.5,
        "09:00": 9,
        "12": 0,
        "12 midnight": 0,
        "12am (midnight)": 0,
        "around 1 am": 1,
        "3am in the morning": 3,
        "12-1 AM": 0.5,
        "11-1am": 0,
        "11ish": 23,
        "Between 12a and 2a": 1,
        "Midnight or 1 AM": 0.5,
        "10 to 11": 22.5,
        "24:00": 0,
        **dict.fromkeys(["11pm-4pm", "Never", "25:00", "10.5", "11:75", "after 11", "12:00 m"]),
    },
    answers.rising_time: {"830": 8.5, "8:30~9:00 AM": 8.75, "noon": 12, "12:30": 12.5, "7": 7},
    answers.minutes_to_sleep: {
        "10 mins": 10,
        "1 Hour": 60,
        "half a hour": 30,
        "30 to 60": 45,
        "1-2 hours": 90,
        "1h30": 90,
        "0:20": 20,
        "<10 mins": 5,
        "more than an hour": 61,
        "10-May": 7.5,
        **dict.fromkeys(["less than 20", ">30", "10:00", "999", "-1", "twenty-five", "a while"]),
    },
    answers.hours_slept: {
        "7,5": 7.5,
        "7:30": 7.5,
        "6 hrs 30 min": 6.5,
        "about 7-8hours": 7.5,
        "7hours/day": 7,
        "7-Jun": 6.5,
        "6-Jul": 6.5,
        "seven": 7,
        "420 min": 7,
        **dict.fromkeys(["420", "200 hrs", "7 hours and 30", "6-30", "<5", "4 if I'm lucky"]),
    },
    answers.Scale(answers.FREQUENCY): {
        "Three or a more times week": 3,
        "2 - Once or twice a week": 2,
        "1.0": 1,
        "LESS THAN ONCE A WEEK (1)": 1,
        "twice": None,
        "7": None,
        "1.5": None,
    },
}


@pytest.mark.parametrize(
    ("read", "text", "value"), [(read, *case) for read in TYPED for case in TYPED[read].items()]
)
def test_answers_as_typed(read, text, value):
    assert read(text) == value


@given(st.text("0123456789:.,-~<> ahpm") | st.text())
def test_no_text_breaks_a_reader(text):
    assert all(0 <= (read(text) or 0) <= 601 for read in TYPED)


def test_an_unreadable_answer_is_listed_and_left_unscored():
    found = scores({}, {"q4": "lots"}, {"q8": None}, {"q1": "12 pm"}, {"q7": 4})
    assert found.unreadable == (
        (2, "q4", "lots"),
        (4, "q1 to q3", "12 pm to 07:00"),
        (5, "q7", "4"),
    )
    assert [np.flatnonzero(row).tolist() for row in np.isnan(found.components)] == [
        *([], [2, 3], [6], [3], [5])
    ]
    assert np.isnan(found.column("poor_sleep")).tolist() == [False, True, True, True, True]
    assert found.problems.tolist()[:3] == ["", "q4 unreadable: 'lots'", "q8 blank"]
    assert "row 2 q4 'lots'" in found.notes[-1]


def test_the_other_reason_counts_only_with_its_comment():
    rows = {"q5j": 3, "q5jcom": "noise"}, {"q5j": 3, "q5jcom": None}, {"q5j": None, "q5jcom": "cat"}
    assert scores(*rows).column("sleep_disturbance").tolist() == [1, 0, 0]
    assert scores({"q5j": 3}).column("sleep_disturbance").tolist() == [1]


def test_codes_from_1_to_4():
    found = scores(dict.fromkeys(CODED, 1) | {"q6": 4})
    assert found.column("PSQI").tolist() == [3]
    assert "coded 1 to 4" in found.notes[-1]


@pytest.mark.parametrize(
    "names",
    [
        [f"psqi_{key}" for key in GOOD],
        [f"PSQI_0{key[1:]}" for key in GOOD],
        [f"psqi{key[1:]}" for key in GOOD],
        [f"PSQI_{name}" for name in HCP.split()],
    ],
)
def test_common_column_names(names):
    row = GOOD | {"q2": 45, "q5c": 2, "q6": 3, "q9": 3}
    table = pd.DataFrame([row.values()], columns=names).iloc[:, ::-1]
    assert fimbench.psqi(table).components.tolist() == [[3, 1, 0, 0, 1, 0, 2]]


def test_other_names_are_mapped_by_the_user():
    table = pd.DataFrame([GOOD | {"q6": 2}]).rename(columns={"q1": "Coucher"})
    with pytest.raises(fimbench.FimbenchError, match=r"q1 \(bed time\).*columns.q1="):
        fimbench.psqi(table)
    with pytest.raises(fimbench.FimbenchError, match="which question"):
        fimbench.psqi(table, columns="Coucher")
    found = fimbench.psqi(table, columns={"Q1": "coucher", "q6": "q7", "q7": "q6"})
    assert found.components.tolist() == [[0, 0, 0, 0, 0, 2, 0]]


def test_a_column_that_holds_something_else_is_refused():
    with pytest.raises(fimbench.FimbenchError, match=r"q6 \(quality\), but it holds 'Never'"):
        scores(*[{"q6": "Never"}] * 20)
    with pytest.raises(fimbench.FimbenchError, match="q2"):
        scores(*({"q2": at % 4} for at in range(20)))


def test_studentlife():
    found = fimbench.psqi(shared("data/surveys/psqi-studentlife.csv"))
    # Worked out from the file's first two rows and the scoring sheet.
    assert found.components[:2].tolist() == [[2, 0, 1, 0, 1, 0, 1], [0, 1, 0, 0, 1, 1, 2]]
    assert found.column("uid")[:2].tolist() == ["u00", "u01"]
    assert {(42, "q4", "200 hrs"), (25, "q1", "Never")} <= set(found.unreadable)
    assert (np.isnan(found.column("PSQI")) == (found.problems != "")).all()


def test_components_add_up_to_the_published_totals():
    path = shared("data/surveys/psqi-components-ds004902.tsv")
    published = pd.read_csv(path, sep="\t")["PSQI_GlobalScore"]
    same = np.isclose(fimbench.psqi(path).column("PSQI"), published, equal_nan=True)
    assert np.flatnonzero(~same).tolist() == [62]  # whose components make 4, and whose total is 5
    notes = fimbench.factors(path, "PSQI>5").notes
    assert notes[0].startswith(f"PSQI_GlobalScore>5 in {(published > 5).sum()} of ")
    assert any("computed from PSQI_item1, " in note for note in notes)


@pytest.mark.parametrize("target", ["PSQI>5", "psqi:above:5", "poor_sleep"])
def test_from_raw_answers_to_the_factors_of_poor_sleep(target):
    bad = {"q1": "1 am", "q4": "4-5 hours", "q6": "Very bad"}
    rows = [{"shifts": "yes"} | bad] * 30 + [{"shifts": "no"}] * 30 + [{"shifts": "no"} | bad] * 5
    found = fimbench.factors(pd.DataFrame([GOOD | row for row in rows]), target)
    assert found.target == "PSQI>5"
    assert list(zip(found.sets, found.in_target, strict=True)) == [
        (("shifts=yes",), False),
        *(((label,), True) for label in ("q1=01:00", "q4=4.5", "q6=Very bad")),
    ]
