import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from fimbench.cli import main
from fimbench.cli.jobs import jobs_of
from fimbench.cli.request import Request
from fimbench.cli.usage import configs


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shop.csv").write_text("milk,bread\n" * 4 + "milk,bread,eggs\n" * 2 + "eggs\nmilk\n")


@pytest.fixture
def run(capsys):
    def command(options, *more):
        code = main([*options.split(), *more])
        return code, *capsys.readouterr()

    return command


def jobs(*arguments):
    return jobs_of(list(Request.of(list(arguments)).points()))


def test_help_lists_everything_and_imports_nothing_heavy():
    code = "import sys, fimbench.cli as c; c.main(['--help']); print(*sys.modules)"
    *text, modules = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert all(word in "\n".join(text) for word in ("maxfsfp", "chess", "paper", "min_support"))
    assert not {"numba", "numpy", "pandas", "hydra", "mlflow"} & set(modules.split())


def test_a_run_on_ones_own_file_leaves_only_its_result(run):
    code, out, _ = run("dataset=shop.csv min_support=50% out=sets.csv show=1")
    assert code == 0
    assert "8 rows, 3 items" in out
    assert "3 itemsets; the top 1" in out
    assert ["milk", "7", "87.5%"] in map(str.split, out.splitlines())
    assert sorted(pd.read_csv("sets.csv")["count"]) == [6, 6, 7]
    assert {path.name for path in Path().iterdir()} == {"shop.csv", "sets.csv"}
    assert run("dataset=shop.csv min_support=50% out=sets.csv show=1")[2] == ""  # no "Compiling"


def test_an_empty_result_says_how_frequent_the_top_item_is(run):
    assert "milk, is in 7 of 8 rows (87.5%)" in run("dataset=shop.csv min_support=1")[1]


def test_rules(run):
    _, out, _ = run("dataset=shop.csv task=rules min_count=3 min_confidence=90% consequent=milk")
    assert "bread → milk" in out


def test_factors(run):
    Path("survey.csv").write_text("late,tired\n" + "Yes,Yes\nNo,No\n" * 30 + "Yes,No\nNo,Yes\n")
    assert "late=Yes" in run("dataset=survey.csv task=factors target=tired=Yes")[1]


def test_the_main_job(run):
    code, out, _ = run("algo=maxfsfp dataset=medical mlflow=false")
    assert code == 0
    assert "→ also" in out
    [folder] = Path("results").iterdir()
    assert f"{len(pd.read_csv(folder / 'patterns.csv'))} patterns" in out
    assert (folder / "record.json").exists()


def test_labels_and_names_stay_text(run):
    name = "données (1), ${x}.csv"
    Path(name).write_text("[red]a[/red],:smile:,\x1b[2Jb\n" * 2 + ":smile:\n", encoding="utf-8")
    _, out, _ = run("min_count=1 layout=baskets", f"dataset={name}")
    assert all(text in out for text in (name, "[red]a[/red]", ":smile:"))
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("dataset=shop.csv algo=fpgrowht", "Did you mean 'fpgrowth'?"),
        ("dataset=medcal", "Did you mean 'medical'?"),
        ("dataset=shop.csv min_suport=1%", "Did you mean 'min_support'?"),
        ("dataset=medical algo=maxfsfp algo.teta=0.1", "Did you mean 'algo.theta'?"),
        ("dataset=shop.csv task=close top=1", "Did you mean 'closed'?"),
        ("experiment=papr", "Did you mean 'paper'?"),
        ("dataset=medical algo=maxfsfp algo.theta=0.1 algo.sigma=0.2", "sigma"),
        ("dataset=shop.csv algo=maxfsfp weights.milk=9", "9"),
        ("dataset=gone.csv top=1", "gone.csv"),
        ("dataset=shop.csv,gone.csv top=1", "gone.csv"),
        ("dataset=shop.csv", "Give a threshold"),
        ("dataset=shop.csv algo=auto,fpgrowth", "Give a threshold"),
        ("dataset=shop.csv min_support=10", "min_count=10"),
        ("dataset=shop.csv top=1 min_confidence=50%", "task=rules"),
        ("dataset=shop.csv top=1 out=shop.csv", "is an input"),
        ("dataset=shop.csv top=1,2 out=a.csv", "one run"),
        ("dataset=shop.csv top=1 timeout=soon", "not a time"),
        ("dataset=shop.csv top=1 memory_limit=lots", "not a size"),
        ("dataset=shop.csv top=1 track=maybe", "true or false"),
        ("dataset=shop.csv top=", "needs a value"),
        ("dataset=shop.csv top=range(5,1)", "values"),
        ("experiment=shop.csv", "shop.csv"),
        ("report=nothing", "nothing"),
        ("shop.csv", "dataset=shop.csv"),
        ("top=1", "Name the data"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(run, options, message):
    code, _, errors = run(options)
    [line] = [line for line in errors.splitlines() if not line.startswith("Compiling")]
    assert code == 2
    assert message in line
    assert [path.name for path in Path().iterdir()] == ["shop.csv"]


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("task=factors target=DEPRESSION=Yes", "DEPRESSION=Yes"),
        ("task=factors target=PSQI>5", "PSQI>5"),
        ("task=factors target=Why?=a,b", "Why?=a,b"),
        ("include=milk,007,1e3", ["milk", "007", "1e3"]),
        ("include=[milk,age=old]", ["milk", "age=old"]),
        ('task=rules consequent="a,b",c', ["a,b", "c"]),
        ("+max_len=3", 3),
    ],
)
def test_values_arrive_as_they_were_meant(typed, value):
    [job] = jobs("dataset=shop.csv", *typed.split())
    assert list(job.options.values()) == [value]


def test_a_sweep_gives_an_option_to_the_algorithms_that_have_it():
    found = jobs("dataset=chess", "algo=fpmax,maxfsfp", "theta=0.5", "min_count=range(10,30,10)")
    assert [(job.task, job.options["min_count"], job.algo_options) for job in found] == [
        ("maximal", 10, {}),
        ("maximal", 20, {}),
        ("fuzzy", 10, {"theta": 0.5}),
        ("fuzzy", 20, {"theta": 0.5}),
    ]
    assert {job.options["threads"] for job in found} == {1}


def test_a_data_set_selects_from_an_experiment_and_other_options_override():
    found = jobs("experiment=classic", "dataset=mushroom", "algo=tfp,maxfsfp", "min_count=900")
    assert [(job.dataset, job.options, job.algo_options) for job in found] == [
        ("mushroom", {"threads": 1, "min_count": 900}, {}),
        ("mushroom", {"threads": 1, "min_count": 900}, {"theta": 0.5}),
    ]


@pytest.mark.parametrize("name", configs("experiment"))
def test_an_experiment_names_only_known_things(name):
    assert all(job.catalogued for job in jobs(f"experiment={name}"))
