"""Every feature on a small input, a usual one and ten times that, beside a peer or a baseline.

    python benchmarks/features.py [WORD ...] [--seed=N] [--no-command]

Words select the features whose names hold them. The data is synthetic, from a fresh seed unless
one is given. Calls are warm and on one thread; a command's time is that of its whole process.
"""

import argparse
import csv
import gzip
import json
import os
import secrets
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import fim
import numpy as np
import pandas as pd
import polars as pl
from fimbench_algorithms.peers.pyfim import TARGETS
from mlxtend import frequent_patterns, preprocessing
from samples import Sample
from scipy.io import arff
from timing import seconds

import fimbench
from fimbench import mlxtend
from fimbench.harness.machine import this_machine

SIZES = (1_000, 100_000, 1_000_000)  # rows
SLOW = 2.5  # seconds; a peer that took longer is spared the next size
ALGORITHMS = {"fpgrowth": "s", "apriori": "s", "tfp": "s", "fpmax": "m", "pads": "m"}

Work = Callable[[Sample], Any]


class Feature(NamedTuple):
    name: str
    ours: Work
    peer: str
    theirs: list[Work]  # the quickest counts
    command: str = ""  # a file of the sample, then options; {count} is the threshold


def pyfim(target: str, rows: Work = lambda s: s.lists, **options: Any) -> list[Work]:
    def mine(miner: Any, sample: Sample) -> Any:
        return miner(rows(sample), target, -sample.min_count, **options)

    return [partial(mine, miner) for miner in (fim.fpgrowth, fim.eclat)]


def mining() -> Iterator[Feature]:
    """From lists to a DataFrame, where pyfim goes from lists to a list."""

    def mine(sample: Sample, **options: Any) -> pd.DataFrame:
        return fimbench.mine(sample.lists, min_count=sample.min_count, **options).to_pandas()

    def rules(sample: Sample) -> pd.DataFrame:
        options = {"min_count": sample.min_count, "min_confidence": 0.8, "max_consequent": 1}
        return fimbench.rules(sample.lists, **options).to_pandas()

    def top(sample: Sample) -> pd.DataFrame:
        return fimbench.mine(sample.lists, top=10_000).to_pandas()

    command = "rows.dat min_count={count}"
    for task, target in TARGETS.items():
        ours = partial(mine, task=task)
        yield Feature(f"task={task}", ours, "pyfim", pyfim(target), f"{command} task={task}")
    yield Feature("top=10000", top, "pyfim, with a threshold", pyfim("s"), "rows.dat top=10000")
    for algo, target in ALGORITHMS.items():
        ours = partial(mine, algo=algo)
        yield Feature(f"algo={algo}", ours, "pyfim", pyfim(target), f"{command} algo={algo}")
    ours, fuzzy = partial(mine, algo="maxfsfp", theta=0.04), "algo=maxfsfp algo.theta=0.04"
    yield Feature("algo=maxfsfp", ours, "pyfim, maximal", pyfim("m"), f"{command} {fuzzy}")
    theirs = pyfim("r", conf=80, zmin=2, mode="o", report="acl")
    asked = "task=rules min_confidence=0.8 max_consequent=1"
    yield Feature("task=rules", rules, "pyfim", theirs, f"{command} {asked}")


def surveys() -> Iterator[Feature]:
    def answers(sample: Sample) -> list[list[int]]:
        """Of those with the outcome: a miner's share of the job, without the rest or any test."""
        codes = sample.survey[sample.survey.ill].drop(columns="ill").to_numpy()
        return (codes + 10 * np.arange(codes.shape[1])).tolist()

    yield Feature(
        "task=factors",
        lambda s: fimbench.factors(s.survey, "ill"),
        "pyfim, only counting",
        pyfim("s", answers, zmax=3, report="#"),
        "survey.csv task=factors target=ill",
    )
    yield Feature(
        "task=psqi",
        lambda s: fimbench.psqi(s.psqi).to_pandas(),
        "pandas, only a look-up a cell",
        [lambda s: s.psqi.map({}.get)],
        "psqi.csv task=psqi",
    )


def by_order(lines: pd.DataFrame) -> list[list[str]]:
    return lines.groupby("Order")["Product"].agg(list).tolist()


def split_lines(text: str) -> list[list[str]]:
    return [line.split() for line in text.splitlines()]


READERS: dict[str, tuple[str, Callable[[Path], Any]]] = {
    "rows.dat": ("str.split", lambda path: split_lines(path.read_text())),
    "rows.dat.gz": ("gzip, str.split", lambda p: split_lines(gzip.open(p, "rt").read())),  # noqa: SIM115
    "baskets.csv": ("csv", lambda path: list(csv.reader(path.read_text().splitlines()))),
    "baskets.jsonl": ("json", lambda path: list(map(json.loads, path.read_text().splitlines()))),
    "baskets.parquet": ("pandas", pd.read_parquet),
    "orders.csv": ("pandas", lambda path: by_order(pd.read_csv(path))),
    "orders.xlsx": ("pandas", lambda path: by_order(pd.read_excel(path, engine="calamine"))),
    "onehot.csv": ("pandas", pd.read_csv),
    "survey.csv": ("pandas, one-hot", lambda path: pd.get_dummies(pd.read_csv(path, dtype=str))),
    "survey.arff": ("SciPy", arff.loadarff),
}
OBJECTS: dict[str, tuple[str, Work]] = {
    "lists": ("pyfim", lambda s: fim.eclat(s.lists, supp=100)),
    "words": ("pyfim", lambda s: fim.eclat(s.words, supp=100)),
    "orders": ("pandas", lambda s: by_order(s.orders)),
    "onehot": ("numpy.nonzero", lambda s: np.nonzero(s.onehot.to_numpy())),
    "matrix": ("SciPy, to lists", lambda s: s.matrix.tolil()),
}


def reading() -> Iterator[Feature]:
    for name, (peer, read) in READERS.items():
        yield Feature(
            f"read {name}",
            lambda s, name=name: fimbench.read(s.file(name)),
            peer,
            [lambda s, name=name, read=read: read(s.file(name))],
            f"{name} min_support=50%",
        )
    for name, (peer, theirs) in OBJECTS.items():
        yield Feature(
            f"read {name}", lambda s, x=name: fimbench.read(getattr(s, x)), peer, [theirs]
        )
    yield Feature(
        "read orders, Polars",
        lambda s: fimbench.read(pl.from_pandas(s.orders)),
        "Polars, to lists",
        [lambda s: pl.from_pandas(s.orders).group_by("Order").agg("Product")["Product"].to_list()],
    )


def writing() -> Iterator[Feature]:
    """Against `to_pandas()` and pandas' writer. The command writes what it mines."""
    writers = {"csv": "to_csv", "dat": "to_csv", "parquet": "to_parquet"}
    for ending, method in (writers | {"xlsx": "to_excel", "html": "to_html"}).items():
        name = f"sets.{ending}"
        yield Feature(
            f"write {name}",
            lambda s, name=name: s.sets.write(s.folder / name),
            "pandas",
            [lambda s, name=name, to=method: getattr(s.sets.to_pandas(), to)(s.folder / name)],
            f"rows.dat min_count={{count}} out={name}",
        )


def drop_in() -> Iterator[Feature]:
    def encode(module: Any, sample: Sample) -> Any:
        return module.TransactionEncoder().fit_transform(sample.words, sparse=True)

    def rules(module: Any, sample: Sample) -> pd.DataFrame:
        found = module.fpgrowth(sample.onehot, 0.004, use_colnames=True)
        return module.association_rules(found, min_threshold=0.5)

    for name, work, theirs in (
        ("encoder", encode, preprocessing),
        ("rules", rules, frequent_patterns),
    ):
        yield Feature(f"mlxtend {name}", partial(work, mlxtend), "mlxtend", [partial(work, theirs)])


def command_seconds(feature: Feature, sample: Sample) -> float:
    file, *options = feature.command.format(count=sample.min_count).split()
    command = [sys.executable, "-m", "fimbench", f"dataset={sample.file(file)}", *options]
    run = partial(subprocess.run, command, cwd=sample.folder, check=True, capture_output=True)
    return warm(run) if sample.rows == SIZES[0] else seconds(run)


def warm(call: Callable[[], Any]) -> float:
    call()  # which also makes its input
    return seconds(call)


def row(feature: Feature, samples: list[Sample], with_command: bool) -> list[str]:
    cells, ours, theirs = [], [], 0.0
    for sample in samples:
        ours.append(warm(partial(feature.ours, sample)))
        lead = ""
        if theirs < SLOW:
            theirs = min(seconds(partial(work, sample)) for work in feature.theirs)
            lead = f" ({theirs / ours[-1]:.1f}x)"
        cells.append(f"{1e3 * ours[-1]:,.{1 if ours[-1] < 0.1 else 0}f}{lead}")
    timed = samples if feature.command and with_command else []
    commands = " / ".join(f"{command_seconds(feature, sample):.1f}" for sample in timed)
    return [feature.name, feature.peer, *cells, f"{ours[-1] / ours[-2]:.0f}x", commands]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--no-command", action="store_true")
    options = parser.parse_args()
    machine = this_machine().describe()
    warnings.filterwarnings("ignore", module="pandas")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    print(f"Synthetic data, seed {options.seed}. On one of {machine}.\n")
    sizes = (f"{size:,} rows, ms (lead)" for size in SIZES)
    print("| feature | beside |", " | ".join(sizes), "| growth | command, s |")
    print("|---|---|" + "--:|" * 5)
    with TemporaryDirectory() as folder:
        samples = [Sample(size, options.seed, Path(folder, str(size))) for size in SIZES]
        for sample in samples:
            sample.folder.mkdir()
        for feature in (*mining(), *surveys(), *reading(), *writing(), *drop_in()):
            if any(word in feature.name for word in options.words):
                print(
                    "|", " | ".join(row(feature, samples, not options.no_command)), "|", flush=True
                )


if __name__ == "__main__":
    main()
