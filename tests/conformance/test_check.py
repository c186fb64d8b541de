import os
import subprocess
import sys
import time

import numpy as np
import pytest
from support import ROOT

import fimbench
from fimbench.conformance.__main__ import main
from fimbench.conformance.cases import TRAPS, suite
from fimbench.conformance.judging import Judge
from fimbench.harness.records import Status
from fimbench.reference import brute_force


def plugin(spoil, task="frequent"):
    """Brute force, with `spoil(data, pairs)` applied to its answer."""

    @fimbench.algorithm(tasks=[task])
    def spoilt(data, min_count):
        rows = fimbench.Itemsets(data.offsets, data.ids, range(len(data.items)))
        found = brute_force(rows, min_count, task)
        return spoil(data, [(sorted(items), count) for items, count in found.items()])

    return spoilt


def shrunk_fault(algorithm):
    """What the child process would find."""
    judge = Judge(lambda *_: None, algorithm, {})
    return judge.shrink(next(filter(None, map(judge.fault_in, suite("frequent", 60, False)))))


def test_the_traps_have_the_answers_that_users_expect():
    def answer(about, task="frequent"):
        found = next(case for case in suite(task, 0, False) if case.about == about).expected()
        return {"".join(sorted(items)): count for items, count in found.items()}

    assert answer("a tie with the threshold") == {"x": 7, "y": 7, "xy": 7, "z": 93}
    assert answer("an item repeated in a row") == {"x": 1, "y": 2, "xy": 1}
    assert answer("an item in every row") == {"x": 3, "y": 1, "z": 1, "xy": 1, "xz": 1}
    assert len(answer("a single path")) == 31
    assert answer("the counts of maximal sets", "maximal") == {"xy": 2, "xz": 3}
    assert answer("nothing is frequent") == {}
    assert len(answer("a least length")) == 4
    assert answer("a greatest length", "maximal") == {"xy": 2, "xz": 2, "yz": 2}
    assert answer("a tie for the last of the top places") == {"x": 4, "y": 3}


def scribble(data, pairs):
    data.ids[:] = np.sort(data.ids)[::-1] if len(data) == 1 else data.ids
    return pairs


@pytest.mark.parametrize(
    ("spoil", "reason", "occurrences"),
    [
        (lambda _, pairs: [p for p in pairs if len(p[0]) < 6], "is missing", 6),
        (lambda _, pairs: [(items, min(count, 3)) for items, count in pairs], "should have 4", 4),
        (lambda _, pairs: pairs + pairs[2:3], "is there twice", 2),
        (lambda _, pairs: [(items * 2, count) for items, count in pairs], "an item twice", 1),
        (lambda _, pairs: pairs or [([0], 0)], "should not be there", 1),
        (lambda _, pairs: [([i + 1 for i in items], n) for items, n in pairs], "no item id", 1),
        (lambda _, pairs: pairs if len(pairs) < 7 else 1 / 0, "ZeroDivisionError", 3),
        (scribble, "alters `data`", 2),
    ],
)
def test_a_fault_is_named_and_shrunk(spoil, reason, occurrences):
    fault = shrunk_fault(plugin(spoil))
    assert reason in fault.reason
    assert sum(map(len, fault.case.rows)) == occurrences


def test_a_wrong_plugin_fails_with_an_input_to_try():
    verdict = fimbench.check(plugin(lambda _, pairs: [p for p in pairs if len(p[0]) != 3]))
    assert not verdict
    assert str(verdict).splitlines() == [
        "spoilt: wrong: ['v', 'w', 'x'] with count 1 is missing",
        "  case: a single path",
        "  rows: [['v', 'w', 'x']]",
        "  with: task='frequent', min_count=1",
    ]


def test_a_slow_plugin_is_stopped():
    verdict = fimbench.check(plugin(lambda *_: time.sleep(600)), seconds=1)
    assert verdict.fault[:2] == (Status.TIMEOUT, "over 1 s")


def test_a_greedy_plugin_is_stopped():
    def hoard(data, pairs):
        held = b"x" * 700_000_000
        time.sleep(15)
        return pairs if held else []

    verdict = fimbench.check(plugin(hoard), megabytes=600)
    assert verdict.fault[:2] == (Status.OUT_OF_MEMORY, "over 600 MB")


def test_a_crash_is_shrunk_too():
    verdict = fimbench.check(plugin(lambda _, pairs: os._exit(9) if len(pairs) > 7 else pairs))
    assert verdict.fault[:2] == (Status.CRASHED, "exit status 9")
    assert verdict.fault.case.rows == [tuple("vwxy")]  # from "vwxyz"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fpgrwoth"], "Did you mean 'fpgrowth'?"),
        (["fpgrowth", "input=3"], "Did you mean 'inputs'?"),
        (["fpgrowth", "seconds=soon"], "seconds=soon must be a whole number"),
        (["no_such_module:eclat"], "Cannot import no_such_module:eclat"),
    ],
)
def test_what_cannot_be_tested_gets_one_line(arguments, message, capsys):
    assert main(arguments) == 2
    assert message in capsys.readouterr().err


def test_the_example_package_installs_and_conforms(tmp_path):
    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        command = [sys.executable, "-m", *arguments]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("pip", "install", "--no-deps", "--target", "site", str(ROOT / "examples/eclat-plugin"))
    printed = run("fimbench.conformance", "eclat", "rarest_first=false", "inputs=30")
    assert printed == f"eclat: passed all {len(TRAPS) + 31} cases.\n"
    printed = run("fimbench", "algo=eclat", "dataset=paper-example", "min_count=4", "track=false")
    assert "43 " in printed
