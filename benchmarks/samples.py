"""Synthetic baskets and surveys in each form that users bring. A form is made when first used."""

import gzip
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from fimbench_algorithms.peers.calling import sparse_matrix

import fimbench
from fimbench.surveys.sleep.answers import FREQUENCY, PROBLEM, QUALITY

WIDE_ITEMS = 100  # the columns of a one-hot table


def psqi_answers(rows: int, seed: int = 0) -> pd.DataFrame:
    """Answers as text, all driven by one hidden level of poor sleep."""
    random = np.random.default_rng(seed)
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


def likert(
    rows: int, questions: int, linked: float = 0, blank: float = 0, seed: int = 0
) -> pd.DataFrame:
    """Answers from 1 to 5. The first two raise the outcome together; `linked` ties all to it."""
    random = np.random.default_rng(seed)
    hidden = linked * random.normal(size=(rows, 1))
    levels = hidden + random.normal(size=(rows, questions))
    codes = 1 + np.searchsorted(np.quantile(levels[:, 0], [0.2, 0.4, 0.6, 0.8]), levels)
    risk = 0.2 + 0.4 * ((codes[:, 0] == 1) & (codes[:, 1] == 1)) + 0.2 * np.tanh(hidden[:, 0])
    table = pd.DataFrame(codes).add_prefix("q").mask(random.random(codes.shape) < blank)
    return table.copy().assign(ill=random.random(rows) < risk)


@dataclass
class Sample:
    rows: int
    seed: int
    folder: Path

    @property
    def min_count(self) -> int:
        return max(self.rows // 1000, 4)

    @cached_property
    def data(self) -> fimbench.Transactions:
        return fimbench.dataset(f"T10I4D{self.rows}S{self.seed}")

    @cached_property
    def lists(self) -> list[list[int]]:
        return list(map(list, self.data))

    @cached_property
    def words(self) -> list[list[str]]:
        return [[f"item {item}" for item in row] for row in self.lists]

    @cached_property
    def orders(self) -> pd.DataFrame:
        names = pd.Series([f"item {item}" for item in self.data.items])
        order = np.repeat(np.arange(self.rows), self.data.lengths)
        return pd.DataFrame({"Order": order, "Product": names.array.take(self.data.ids)})

    @cached_property
    def matrix(self) -> Any:
        return sparse_matrix(self.data)

    @cached_property
    def onehot(self) -> pd.DataFrame:
        commonest = np.argsort(-self.data.item_counts())[:WIDE_ITEMS]
        return pd.DataFrame(self.matrix[:, commonest].toarray()).add_prefix("item ")

    @cached_property
    def survey(self) -> pd.DataFrame:
        return likert(self.rows, 20, seed=self.seed)

    @cached_property
    def psqi(self) -> pd.DataFrame:
        return psqi_answers(self.rows, self.seed)

    @cached_property
    def sets(self) -> fimbench.Patterns:
        """As many sets as there are rows, to write."""
        counts = np.random.default_rng(self.seed).geometric(0.01, self.rows)
        return fimbench.Patterns.from_arrays(self.data, self.data.offsets, self.data.ids, counts)

    def file(self, name: str) -> Path:
        path = self.folder / name
        if not path.exists():
            self._save(path)
        return path

    def _save(self, path: Path) -> None:
        def lines(texts: Any) -> None:
            path.write_text("\n".join(texts) + "\n")

        match path.name:
            case "rows.dat":
                lines(" ".join(map(str, row)) for row in self.lists)
            case "rows.dat.gz":
                path.write_bytes(gzip.compress(self.file("rows.dat").read_bytes(), 1))
            case "baskets.csv":
                lines(map(",".join, self.words))
            case "baskets.jsonl":
                lines(map(json.dumps, self.words))
            case "baskets.parquet":
                pd.DataFrame({"items": self.words}).to_parquet(path)
            case "orders.csv":
                self.orders.to_csv(path, index=False)
            case "orders.xlsx":  # a line for each row of the others, as a sheet holds few
                self.orders[: self.rows].to_excel(path, index=False)
            case "onehot.csv":
                self.onehot.astype(np.int8).to_csv(path, index=False)
            case "survey.csv":
                self.survey.to_csv(path, index=False)
            case "survey.arff":
                answers = self.survey.drop(columns="ill")
                header = (f"@attribute {name} {{1,2,3,4,5}}" for name in answers)
                body = answers.to_csv(index=False, header=False).rstrip()
                lines(["@relation survey", *header, "@data", body])
            case "psqi.csv":
                self.psqi.to_csv(path, index=False)
