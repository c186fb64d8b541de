import pickle
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from fimbench.harness.job import Job
from fimbench.harness.planning import Plan
from fimbench.harness.records import Record, Status
from fimbench.harness.supervisor import run_trial
from fimbench.harness.trials import Limits, Measure


def trial_of(algo, measure=Measure.MEMORY, **limits):
    job = Job("shop.dat", "frequent", algo, options={"min_support": "25%"})
    return Plan().add(job, measure, Limits(**limits))


def test_a_brief_spike_is_measured_within_five_percent():
    assert run_trial(trial_of("spiking")).usage.peak == pytest.approx(200e6, rel=0.05)


def test_only_what_is_inside_timed_is_measured():
    usage = run_trial(trial_of("prepared")).usage
    assert usage.wall < 0.3
    assert usage.peak == pytest.approx(20e6, rel=0.2)


def test_native_code_is_stopped_within_a_second_of_the_limit():
    stages = []
    record = run_trial(
        trial_of("spinning", seconds=0.3), watch=lambda *_: stages.append(time.monotonic())
    )
    assert (record.status, record.reason) == (Status.TIMEOUT, "over 0.3 s")
    assert 0.25 < time.monotonic() - stages[-1] < 1.3


def test_a_greedy_plugin_is_stopped():
    record = run_trial(trial_of("greedy", memory=400_000_000))
    assert (record.status, record.reason) == (Status.OUT_OF_MEMORY, "over 400 MB")


@pytest.mark.parametrize(
    ("algo", "cause"), [("segfaulting", "Segmentation"), ("raising", "ZeroDivisionError")]
)
def test_a_crash_is_a_record(algo, cause):
    record = run_trial(trial_of(algo))
    assert record.status is Status.CRASHED
    assert cause in record.reason


def test_every_measure_finds_the_same_answer_whatever_the_plugin_prints():
    answers = {measure: run_trial(trial_of("chatty", measure)).answer for measure in Measure}
    assert {answer.count for answer in answers.values()} == {7}
    del answers[Measure.COUNT]
    assert [answer.lengths for answer in answers.values()] == [[0, 3, 3, 1]] * 4
    assert len({answer.digest for answer in answers.values()}) == 1


def test_a_trial_travels_and_its_record_is_stored_whole():
    run, trial = pickle.loads(pickle.dumps((run_trial, trial_of("honest"))))
    record = run(trial)
    record.save(Path("record.json"))
    assert Record.load(Path("record.json")) == record
    assert record.trial.min_count == 2


def test_other_data_under_the_same_name_is_refused():
    trial = trial_of("honest")
    record = run_trial(replace(trial, data=replace(trial.data, digest="other")))
    assert record.status is Status.SKIPPED
    assert "other content" in record.reason


def test_no_process_outlives_a_killed_harness(launch):
    harness, pids = launch("algo=spawning algo.pids=pids min_count=2 -m"), Path("pids")
    while not (pids.exists() and pids.read_text().endswith("\n")):
        assert harness.poll() is None
        time.sleep(0.05)
    family = psutil.Process(harness.pid).children(recursive=True)
    assert set(map(int, pids.read_text().split())) < {process.pid for process in family}
    harness.kill()
    deadline = time.monotonic() + 5
    while any(map(is_alive, family)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
