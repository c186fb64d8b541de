"""Factors on synthetic questionnaires: speed, and how often shuffled targets report anything.

python benchmarks/surveys.py [speed | shuffled]
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from timing import seconds

import fimbench
from fimbench.datasets.catalogue import load_table
from fimbench.surveys.sleep.answers import FREQUENCY, PROBLEM, QUALITY

SHUFFLES = 400


def psqi_answers(rows: int) -> pd.DataFrame:
    """Answers as text, all driven by one hidden level of poor sleep."""
    random = np.random.default_rng(0)
    trouble = random.normal(size=rows)

    def graded(choices: list[str], lean: float) -> np.ndarray:
        level = (0.6 * trouble + random.normal(size=rows) + lean) * len(choices) / 4
        return np.array(choices)[level.astype(int).clip(0, len(choices) - 1)]

    times = [f"{hour}:{minute:02}" for hour in range(5, 13) for minute in range(0, 60, 15)]
    table = {
        "age": random.integers(18, 80, rows),
        "sex": random.choice(["female", "male"], rows),
        "psqi_1": graded([f"{time} pm" for time in times[16:28]] + ["midnight", "1 am"], 2),
        "psqi_2": graded([f"{minutes} min" for minutes in range(5, 65, 5)], 1),
        "psqi_3": random.choice([f"{time} am" for time in times[4:16]], rows),
        "psqi_4": graded(["8", "7-8", "7 hours", "6.5", "6", "5-6", "5", "4"], 1),
    }
    scales = {f"5{letter}": FREQUENCY for letter in "abcdefghij"}
    for key, scale in (
        scales | {"6": QUALITY, "7": FREQUENCY, "8": FREQUENCY, "9": PROBLEM}
    ).items():
        table[f"psqi_{key}"] = graded([texts[0] for texts in scale], 0.7)
    return pd.DataFrame(table)


def likert(rows: int, questions: int, linked: float = 0, blank: float = 0) -> pd.DataFrame:
    """Answers from 1 to 5. The first two raise the outcome together; `linked` ties all to it."""
    random = np.random.default_rng(0)
    hidden = linked * random.normal(size=(rows, 1))
    levels = hidden + random.normal(size=(rows, questions))
    codes = 1 + np.searchsorted(np.quantile(levels[:, 0], [0.2, 0.4, 0.6, 0.8]), levels)
    risk = 0.2 + 0.4 * ((codes[:, 0] == 1) & (codes[:, 1] == 1)) + 0.2 * np.tanh(hidden[:, 0])
    table = pd.DataFrame(codes).add_prefix("q").mask(random.random(codes.shape) < blank)
    return table.copy().assign(ill=random.random(rows) < risk)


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
