"""Factors on synthetic questionnaires: speed, and how often shuffled targets report anything.

python benchmarks/surveys.py [speed | shuffled]
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from samples import likert, psqi_answers
from timing import seconds

import fimbench
from fimbench.datasets.catalogue import load_table

SHUFFLES = 400


def workloads() -> Iterator[tuple[str, pd.DataFrame, str]]:
    yield "3,000 PSQI records, as typed", psqi_answers(3000), "PSQI>5"
    yield "3,000 rows of 100 questions", likert(3000, 100), "ill"
    yield "100,000 rows of 100 questions", likert(100_000, 100), "ill"
    yield "the same, all linked, 5% blank", likert(100_000, 100, 0.7, 0.05), "ill"


def speed() -> None:
    print("| synthetic survey | factors | seconds |\n|---|--:|--:|")
    for name, table, target in workloads():
        found = fimbench.factors(table, target)
        took = seconds(lambda: fimbench.factors(table, target))  # noqa: B023
        print(f"| {name} | {len(found):,} | {took:.3g} |", flush=True)


def shuffled() -> None:
    random = np.random.default_rng(0)
    print(f"| survey | of {SHUFFLES} shuffles, those that report anything |\n|---|--:|")
    for name, table, column, value in (
        ("sleep", load_table("sleep"), "sleep_trouble", "Yes"),
        ("synthetic: 1,000 rows of 30 questions", likert(1000, 30), "ill", "True"),
    ):
        tables = (
            table.assign(**{column: random.permutation(table[column])}) for _ in range(SHUFFLES)
        )
        alarms = sum(len(fimbench.factors(each, f"{column}={value}")) > 0 for each in tables)
        print(f"| {name} | {alarms} ({alarms / SHUFFLES:.1%}) |", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["speed", "shuffled"]:
        {"speed": speed, "shuffled": shuffled}[part]()
