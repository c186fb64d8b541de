import signal
from dataclasses import replace
from pathlib import Path

import pytest

from fimbench.cli import main
from fimbench.harness.job import Job
from fimbench.harness.machine import this_machine
from fimbench.harness.planning import Plan
from fimbench.harness.records import Record, Status, Store
from fimbench.harness.sweep import Sweep, schedule
from fimbench.harness.trials import Limits, Measure


def stored():
    return {path.name: path.read_text() for path in Path("results/trials").glob("*.json")}


def test_wrong_answers_are_named_even_when_they_are_the_majority(sweep):
    rows = sweep("algo=dropping,honest,miscounting,repeating,unloadable min_count=2")
    assert {row["algo"]: (row["status"], row["reason"][:40]) for row in rows} == {
        "honest": ("ok", ""),
        "dropping": ("wrong", "lacks {1, 2}, which is in 6 rows"),
        "miscounting": ("wrong", "counts {1, 2} as 7, not 6"),
        "repeating": ("wrong", "has {1} 2 times"),
        "unloadable": ("skipped", "Algorithm 'unloadable' failed to load (A"),
    }


def test_the_order_of_sets_and_items_is_no_part_of_an_answer(sweep):
    rows = sweep("algo=honest algo.backwards=false,true min_count=2")
    assert [row["status"] for row in rows] == ["ok", "ok"]
    assert rows[0]["digest"] == rows[1]["digest"]


def test_after_a_timeout_lower_thresholds_are_skipped_and_a_rerun_does_nothing(sweep, capsys):
    options = "algo=picky min_count=3,4,6 timeout=0.5"
    assert [(row["min_count"], row["status"]) for row in sweep(options)] == [
        ("6", "ok"),
        ("4", "timeout"),
        ("3", "skipped"),
    ]
    assert "skipped, because timeout at a higher threshold" in capsys.readouterr().out
    before = stored()
    sweep(options)
    assert sum(text != before[name] for name, text in stored().items()) == 1  # the skip


def test_ctrl_c_reports_what_is_done_and_two_sweeps_share_the_rest(launch):
    options = "algo=honest min_count=range(1,4) repeats=1 mlflow=false summary=leads"
    first = launch(options)
    while not first.stderr.readline().startswith("[1/3]"):
        assert first.poll() is None
    first.send_signal(signal.SIGINT)
    out, errors = first.communicate()
    assert (first.returncode, errors.strip()) == (130, "Stopped.")
    assert "Stopped early" in out
    kept = stored()
    said = [process.communicate()[1] for process in [launch(options), launch(options)]]
    assert "".join(said).count("honest on") == 3 - len(kept)
    assert len(stored()) == 3
    assert kept.items() <= stored().items()


def plan_of(*algos, counts=(2,), limits=Limits()):  # noqa: B008
    plan = Plan()
    for algo in algos:
        for count in counts:
            job = Job("shop.dat", "frequent", algo, options={"min_count": count})
            plan.add(job, Measure.MEMORY, limits)
    return plan


def test_algorithms_take_turns_from_high_thresholds_to_low():
    trials = schedule(plan_of("honest", "chatty", counts=(2, 6)), repeats=2)
    assert [f"{trial.job.algo[0]}{trial.min_count}" for trial in trials] == [
        *("h6", "c6", "h2", "c2"),
        *("c6", "h6", "c2", "h2"),
    ]


def test_the_key_covers_the_content_of_the_data_and_the_code():
    [trial] = plan_of("honest").trials.values()
    assert list(plan_of("honest").trials) == [trial.cell]
    assert replace(trial, code="edited").key != trial.key
    Path("shop.dat").write_text(Path("shop.dat").read_text().replace("3\n", "2\n"))
    assert list(plan_of("honest").trials) != [trial.cell]


class Failing:
    """A runner on which every trial ends in one way."""

    def __init__(self, status, host="here"):
        self.status, self.machine, self.ran = status, replace(this_machine(), host=host), 0

    def machines(self):
        return [self.machine]

    def run(self, trials, data):
        for trial in trials:
            self.ran += 1
            yield Record.failed(trial, self.machine, self.status, "")


@pytest.mark.parametrize(
    ("status", "host", "seconds", "again"),
    [
        (Status.TIMEOUT, "here", 1, 0),
        (Status.TIMEOUT, "here", 2, 1),
        (Status.TIMEOUT, "there", 1, 1),
        (Status.CRASHED, "here", 1, 1),
    ],
)
def test_a_failure_is_kept_only_for_the_same_limits_and_machine(status, host, seconds, again):
    for runner, limit in (Failing(status), 1), (Failing(status, host), seconds):
        plan = plan_of("honest", limits=Limits(limit))
        Sweep(plan, schedule(plan, 3), Store(Path("results")), runner, None, lambda *_: None).run()
    assert runner.ran == again


def test_an_experiment_of_ones_own_goes_on_without_missing_data(monkeypatch, capsys):
    monkeypatch.setenv("FIMBENCH_OFFLINE", "1")
    Path("mine.yaml").write_text(
        "algo: honest\nrepeats: 1\ndataset: [shop.dat, accidents-first77]\nmin_support: 50%\n"
    )
    monkeypatch.setattr("fimbench.datasets.files.find", lambda file: None)
    assert main(["experiment=mine.yaml", "mlflow=false"]) == 0
    assert "Not at hand, and not downloaded: accidents-first77" in capsys.readouterr().out
    report = Path("results/mine")
    files = {path.name: path.read_bytes() for path in report.iterdir()}
    assert set(files) == {
        *("trials.csv", "report.html", "report.md"),
        *("time.png", "time.pdf", "memory.png", "memory.pdf"),
    }
    Path("shop.dat").unlink()
    (report / "trials.csv").unlink()
    assert main(["report=mine", "mlflow=false"]) == 0
    assert (report / "trials.csv").read_bytes() == files["trials.csv"]


def test_an_untracked_sweep_leaves_nothing(capsys):
    assert main(["dataset=shop.dat", "algo=honest", "min_count=6", "repeats=1", "track=false"]) == 0
    assert "honest" in capsys.readouterr().out
    assert [path.name for path in Path().iterdir()] == ["shop.dat"]
