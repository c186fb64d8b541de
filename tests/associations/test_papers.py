"""The results that the papers print."""

import csv
import re

import numpy as np
import pytest
from support import shared

import fimbench

RULE = re.compile(r"\[([^]]*)\][\s\\$=>]*\[([^]]*)\]\s*Conf: ([\d.]+)[\s\\%]*, Supp: ([\d.]+)")
ROUNDING = 0.00501  # percentages are printed with two decimals


def items(text):
    pairs = re.findall(r'"([^"]*)"="([^"]*)"', text.replace("\\", ""))
    return frozenset(map("=".join, pairs))


def printed(path):
    found = RULE.findall(shared(path).read_text())
    return {(items(left), items(right)): (float(c), float(s)) for left, right, c, s in found}


def percentages(rules):
    return {
        (frozenset(r.antecedent), frozenset(r.consequent)): (100 * r.confidence, 100 * r.support)
        for r in rules.to_pandas().itertuples()
    }


def assert_among(expected, rules):
    found = percentages(rules)
    for rule, figures in expected.items():
        assert found[rule] == pytest.approx(figures, abs=ROUNDING)


@pytest.fixture(scope="module")
def survey():
    with shared("data/surveys/911_1000.csv").open() as file:
        return fimbench.read(
            [[f"{q}={a}" for q, a in row.items() if a] for row in csv.DictReader(file)]
        )


def test_the_apriori_papers_whole_output(survey):
    path = "data/surveys/911_1000.output_s70_c80.txt"
    sets = re.findall(r"^\[([^]]*)\] ([\d.]+) %", shared(path).read_text(), re.MULTILINE)
    mined = fimbench.mine(survey, "70%")
    assert dict(
        zip(map(frozenset, mined.sets), 100 * mined.supports, strict=True)
    ) == pytest.approx({items(text): float(support) for text, support in sets}, abs=ROUNDING)
    rules = fimbench.rules(survey, "70%", "80%")
    assert (len(sets), len(rules), len(printed(path))) == (8, 6, 6)
    assert_among(printed(path), rules)


def test_the_apriori_papers_totals(survey):
    assert fimbench.count(survey, "10%") == 14_572
    assert len(fimbench.rules(survey, "10%", "60%", max_consequent=1)) == 62_049


@pytest.mark.parametrize(("support", "confidence", "size"), [(10, 60, 89), (5, 35, 135)])
def test_the_apriori_papers_top_five(survey, support, confidence, size):
    def up_to_ties(rules):
        return sorted((*right, round(c + 1e-9, 2)) for (_, right), (c, _) in rules.items())

    expected = printed(f"data/surveys/911_1000.top_output_s{support}_c{confidence}.txt")
    question = survey, f"{support}%", f"{confidence}%"
    top = fimbench.rules(*question, max_consequent=1, per_consequent=5)
    assert len(top) == size
    assert up_to_ties(percentages(top)) == up_to_ties(expected)
    longest = max(len(left) for left, _ in expected)
    rules = fimbench.rules(*question, max_consequent=1, max_antecedent=longest)
    assert_among(expected, rules[np.isin(rules.measure("confidence"), top.measure("confidence"))])


def test_the_rules_quoted_in_the_apriori_paper(survey):
    quoted = printed("papers/apriori-survey-rules.txt")
    assert len(quoted) == 23
    for (left, right), figures in quoted.items():
        if figures == (92.66, 10.11):  # its Rule 2 is misquoted: the authors' own file has this one
            left = left - {"COUGH=No"} | {"BREATH=No", "HEADACHE=No"}
        rules = fimbench.rules(survey, "3%", antecedent=left, consequent=right)
        assert_among({(left, right): figures}, rules)


def test_the_maxfsfp_papers_181_rules():
    data = fimbench.dataset("paper-example")
    assert len(fimbench.rules(data, min_count=4, min_confidence=0.6, min_lift=1)) == 181
