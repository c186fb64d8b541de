from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import hypergeom
from scipy.stats.contingency import relative_risk
from support import shared

import fimbench
from fimbench.surveys import search


def noise(rows, questions, choices, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(random.integers(1, choices + 1, (rows, questions))).add_prefix("q"), random


def named(found):
    return [set(labels) for labels in found.sets]


def by_brute_force(table, max_len, alpha):
    """{answers: (rows, corrected p)}, straight from the definition in the manual."""
    table = table.dropna(subset="ill")
    ill, cells = table.pop("ill").to_numpy() == 1, {q: table[q].to_numpy() for q in table}
    choices = {
        q: [v for v, n in table[q].value_counts().items() if 5 <= n < table[q].count()]
        for q in table
    }
    asked, found = [q for q in table if choices[q]], {}
    longest = min(max_len, len(asked))
    for length in range(1, longest + 1):
        sets = [
            dict(zip(qs, values, strict=True))
            for qs in combinations(asked, length)
            for values in product(*map(choices.get, qs))
        ]
        for answers in sets:
            everyone = np.all([~np.isnan(cells[q]) for q in answers], axis=0)
            has = {q: cells[q] == value for q, value in answers.items()}
            own = np.all(list(has.values()), axis=0)
            parts = [np.all([everyone, *(has[q] for q in has if q != out)], axis=0) for out in has]
            if own.sum() >= 5:
                rows, cases = zip(
                    *((g.sum(), ill[g].sum()) for g in [everyone, *parts]), strict=True
                )
                p = hypergeom.sf(ill[own].sum() - 1, rows, cases, own.sum()).max()
                if (p := p * longest * len(sets)) <= alpha:
                    found[frozenset(f"{q}={v:g}" for q, v in answers.items())] = own.sum(), p
    return found


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.sampled_from([60, 300, 1100]), st.integers(1, 4), st.booleans())
def test_equals_brute_force(seed, rows, max_len, blanks):
    table, random = noise(rows, 4, 2 + seed % 2, seed)
    first = table == 1
    risk = 0.1 + 0.2 * first.q3 + 0.3 * first.iloc[:, :2].all(axis=1)
    table["ill"] = random.random(rows) < risk + 0.5 * first.iloc[:, 1:].all(axis=1)
    table = table.astype(float).mask(random.random(table.shape) < 0.1 * blanks)
    found = fimbench.factors(table, "ill", max_len=max_len, alpha=0.5)
    expected = by_brute_force(table, max_len, 0.5)
    assert sorted(map(sorted, found.sets)) == sorted(map(sorted, expected))
    for labels, count, p in zip(found.sets, found.counts, found.p_corrected, strict=True):
        assert (count, p) == pytest.approx(expected[frozenset(labels)], rel=1e-6, abs=0)


def test_finds_an_interaction_among_100_noise_questions():
    table, random = noise(2000, 102, 3)
    planted = (table.q17 == 2) & (table.q58 == 3)
    table = table.assign(ill=random.random(2000) < np.where(planted, 0.6, 0.2))
    found = named(fimbench.factors(table, "ill"))
    assert found[0] == {"q17=2", "q58=3"}
    assert all(factor <= found[0] for factor in found)


def test_finds_answers_that_matter_only_together():
    table, random = noise(2000, 20, 2)
    odd = (table.q3 + table.q7 + table.q11) % 2 == 1
    table = table.assign(ill=random.random(2000) < np.where(odd, 0.7, 0.2))
    found = named(fimbench.factors(table, "ill"))
    assert [{label[:-2] for label in factor} for factor in found] == 4 * [{"q3", "q7", "q11"}]


def test_a_combination_must_add_to_its_parts():
    table, random = noise(5000, 6, 2)
    table = table.assign(copy=table.q0, ill=random.random(5000) < 0.2 + 0.5 * (table.q0 == 1))
    assert named(fimbench.factors(table, "ill")) == [{"q0=1"}, {"copy=1"}]


def test_shuffled_targets_rarely_report_anything():
    table = pd.read_csv(shared("data/surveys/911_1000.csv"))
    random, alarms = np.random.default_rng(0), 0
    for _ in range(200):
        table["DEPRESSION"] = random.permutation(table["DEPRESSION"])
        alarms += len(fimbench.factors(table, "DEPRESSION=Yes")) > 0
    assert alarms <= 10


def test_a_large_search_extends_the_promising_sets_and_says_so(monkeypatch):
    table, random = noise(4000, 30, 3)
    planted = (table.q4 == 1) & (table.q9 == 2) & (table.q20 == 3)
    table = table.assign(ill=random.random(4000) < np.where(planted, 0.9, 0.2))
    whole = fimbench.factors(table, "ill")
    monkeypatch.setattr(search, "WORDS_A_LENGTH", 1e6)
    part = fimbench.factors(table, "ill")
    assert {"q4=1", "q9=2", "q20=3"} in named(part)
    pd.testing.assert_frame_equal(part.to_pandas(), whole.to_pandas())
    assert "most promising" in part.notes[-1]
    assert "most promising" not in whole.notes[-1]


def test_only_the_surest_are_kept_of_very_many(monkeypatch):
    table = fimbench.dataset("sleep")
    whole = fimbench.factors(table, "sleep_trouble=Yes", max_len=1)
    monkeypatch.setattr("fimbench.surveys.factors.MOST_A_LENGTH", 5)
    part = fimbench.factors(table, "sleep_trouble=Yes", max_len=1)
    assert named(part) == named(whole)[:5]
    assert any("top=" in note for note in part.notes)
    assert named(fimbench.factors(table, "sleep_trouble=Yes", max_len=1, top=9)) == named(whole)[:9]


def test_a_blank_is_unknown_and_the_risk_is_scipys():
    groups = {("y", "y"): 30, ("y", "n"): 10, ("n", "y"): 10, ("n", "n"): 50}
    blanks = {(None, "y"): 70, ("NA", "n"): 5, ("y", None): 40, ("y", "n/a"): 5}
    rows = [row for row, times in (groups | blanks).items() for _ in range(times)]
    found = fimbench.factors(pd.DataFrame(rows, columns=["smokes", "ill"]), "ill")
    (row,) = found.to_pandas().to_dict("records")
    risk = relative_risk(30, 40, 10, 60)
    assert (row["factor"], row["count"], row["rate"]) == (("smokes=y",), 40, 0.75)
    assert row["rate_without"] == pytest.approx(1 / 6)
    assert [row["relative_risk"], row["risk_low"], row["risk_high"]] == pytest.approx(
        [risk.relative_risk, *risk.confidence_interval()]
    )
    assert "45 more rows" in found.notes[0]


def test_the_terms_of_a_total_are_marked_and_come_last():
    table, random = noise(1000, 5, 4)
    table["score"] = table.q0 + table.q1 - 2 * table.q2
    table.loc[:9, "score"] += 1  # slips in adding up
    table["mood"] = np.where(table.score + 3 * random.normal(size=1000) > 0, "low", "fine")
    found = fimbench.factors(table, "score>0")
    assert named(found)[0] == {"mood=low"}
    assert found.in_target.tolist() == [False] + [True] * (len(found) - 1)
    assert "computed from q0, q1, q2." in found.notes[1]


def test_a_survey_of_its_own_is_not_taken_for_the_psqi():
    table, random = noise(500, 10, 2)
    table["poor_sleep"] = random.random(500) < 0.2 + 0.6 * (table.q4 == 1)
    found = fimbench.factors(table, "poor_sleep")
    assert (named(found), found.in_target.tolist()) == ([{"q4=1"}], [False])


def test_an_empty_result_has_its_columns_and_names_the_nearest_answer():
    table, random = noise(100, 5, 2)
    found = fimbench.factors(table.assign(ill=random.random(100) < 0.5), "ill")
    assert found.to_pandas().shape == (0, 9)
    assert "The nearest is q" in found.notes[-1]


def test_what_read_made_of_a_table_gives_the_same():
    path = shared("data/surveys/911_1000.csv")
    found = [fimbench.factors(data, "DEPRESSION=Yes") for data in (path, fimbench.read(path))]
    assert named(found[0]) == named(found[1]) != []
    assert found[0].p_corrected.tolist() == found[1].p_corrected.tolist()
    with pytest.raises(fimbench.FimbenchError, match="consequent="):
        fimbench.factors(fimbench.read([["x", "y"]]), "x")


def test_titanic():
    path = shared("data/surveys/titanic.csv")
    found = fimbench.factors(path, "survived")
    first = found.to_pandas().iloc[0]
    assert (first.factor, first.rate, first.rate_without) == (("Sex=female",), 233 / 314, 109 / 577)
    assert {"Pclass=1", "Sex=female"} in named(found)
    assert found.notes[1:] == (
        "Left out (ids): PassengerId.",
        "Left out (free text): Name, Ticket, Cabin.",
    )
    assert found.inputs == (path,)
    assert "Sex" not in str(
        fimbench.factors(path, "Survived=1", exclude=["sex", "Sex"]).to_pandas()
    )
    assert fimbench.factors(path, "Survived", min_support="20%").counts.min() >= 179


def test_thanksgiving_checklists():
    path = shared("data/surveys/thanksgiving-2015-poll-data.csv")
    found = fimbench.factors(path, "US Region=South Atlantic|East South Central|West South Central")
    assert named(found)[0].pop().endswith("dinner?=Macaroni and cheese")
    pie = "Which type of pie is typically served at your Thanksgiving dinner?"
    by_option = fimbench.factors(path, f"{pie}=pecan")
    by_column = fimbench.factors(path, f"{pie} Please select all that apply. - Pecan")
    assert named(by_option) == named(by_column) != []
    assert " in 342 of " in by_option.notes[0]


def test_student_grades():
    found = fimbench.factors(shared("data/formats/student-mat-semicolon.csv"), "G3:below:10")
    assert found.notes[0] == "G3<10 in 130 of 395 rows (32.9%)."
    assert named(found)[0] == {"G2<9"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exclude": "q9"}, "Unknown column 'q9'"),
        ({"exclude": ["q1", "q2"]}, "No column is left"),
        ({"alpha": 5}, "alpha=5%"),
        ({"max_len": 0}, "1 or more"),
        ({"max_len": 50}, "at most 10"),
        ({"top": -1}, "1 or more"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(fimbench.FimbenchError, match=message):
        fimbench.factors(noise(50, 3, 2)[0], "q0=1", **options)
