"""The text of `fimbench --help`. No plugin is imported for it."""

from importlib.resources import files
from textwrap import fill

from fimbench.datasets import catalogue
from fimbench.plugins import algorithms

CONFIGS = "fimbench_configs"

TEXT = """\
Mine itemsets and association rules, and compare miners.

usage: fimbench dataset=FILE_OR_NAME [option=value ...]

  fimbench algo=maxfsfp dataset=medical
  fimbench dataset=orders.csv min_support=1% out=sets.csv
  fimbench dataset=orders.csv task=closed top=1000
  fimbench dataset=orders.csv task=rules min_support=1% min_confidence=50% out=rules.html
  fimbench dataset=survey.csv task=factors target=DEPRESSION=Yes
  fimbench algo=fpgrowth,tfp,auto dataset=chess min_support=90%,80%,70%
  fimbench experiment=paper

What to find
  task=           frequent, closed, maximal, generators, fuzzy (MaxFSFP), rules, factors or psqi
  min_support=1%  or min_count=10 (rows), or top=100 (needs no threshold)
  min_len= max_len= include=milk,bread exclude=bag threads=
  rules:          min_confidence=50% min_lift= antecedent= consequent= prune=redundant
  factors:        target=DEPRESSION=Yes or target=PSQI:above:5 or 'target=PSQI>5' (quote the >)
  maxfsfp:        algo.theta=0.1 algo.sigma=0.01 weights=harm.csv

Your file
  dataset=        CSV, Excel, Parquet, ARFF or FIMI text: baskets, order lines, 0/1 or answers
  layout= id= item= sheet= row_weights=   settle what is ambiguous
  out=            .csv, .parquet, .xlsx, .html or .dat; nothing else is left behind
  show=10         rows to print

Benchmarks: give several values (a,b or range(100,500,100)) to any option, or -m
  repeats=3 timeout=300 memory_limit=4GB measure=count|memory|pandas|write|file cluster=local
  experiment=     one below, or your own YAML file
  results=        where sweeps and runs on the data sets below are kept; they go to MLflow too
  track=true|false overrides that, and mlflow=false leaves MLflow out
  report=NAME     draw a sweep's report again, and log what MLflow has missed
"""


def configs(group: str) -> list[str]:
    names = (file.name for file in (files(CONFIGS) / group).iterdir())
    return sorted(name.removesuffix(".yaml") for name in names if name.endswith(".yaml"))


def usage() -> str:
    listed = fill(", ".join(algorithms()), 100, initial_indent="  ", subsequent_indent="  ")
    datasets = (f"  {name:<29} {about}" for name, about in catalogue.names().items())
    return "\n".join(
        [
            TEXT,
            f"Algorithms (algo=, by default auto)\n{listed}\n",
            f"Experiments\n  {', '.join(configs('experiment'))}\n",
            "Data sets (looked for under the folder FIMBENCH_DATA, else downloaded once)",
            *datasets,
        ]
    )
