import csv
import os
import signal
import subprocess
import sys
import threading
import time
from math import comb
from pathlib import Path

import numpy as np
import pytest
from fimbench_algorithms.auto import branch, merging, schedule
from numba.core.codegen import get_host_cpu_features
from support import as_dict, shared

import fimbench
from fimbench.reference import brute_force

from .engine_cases import TASKS, check, dense_rows, random_case


@pytest.fixture
def cramped(monkeypatch):
    """Makes every search pause, split, outgrow its memory and wait for its turn."""
    monkeypatch.setattr(branch, "WORK_A_STEP", 20_000)
    monkeypatch.setattr(branch, "FIRST_OUTPUT", 16)
    monkeypatch.setattr(branch, "MOST_OUTPUT", 512)
    monkeypatch.setattr(branch, "FIRST_BLOCK", 8)
    monkeypatch.setattr(schedule, "ALONE_FOR", 0)
    monkeypatch.setattr(schedule, "MOST_WAITING", 1000)


@pytest.mark.parametrize("seed", range(42))
def test_equals_brute_force(seed):
    check(seed)


@pytest.mark.parametrize("seed", range(100, 114))
@pytest.mark.parametrize("threads", [1, 2])
def test_equals_brute_force_when_cramped(cramped, seed, threads):
    check(seed, threads)


def by_counting_all_subsets(rows, items, min_count, task):
    """{bit mask: count}, from the counts of all 2^items sets."""
    counts = np.bincount([sum(1 << item for item in row) for row in rows], minlength=1 << items)
    halves = [counts.reshape(-1, 2, 1 << item) for item in range(items)]
    for half in halves:
        half[:, 0] += half[:, 1]
    wanted = counts >= min_count
    for item, half in enumerate(halves):
        without, held = np.moveaxis(wanted.reshape(-1, 2, 1 << item), 1, 0)
        if task == "closed":
            without &= half[:, 0] > half[:, 1]
        elif task == "maximal":
            without &= half[:, 1] < min_count
        elif task == "generators":
            held &= half[:, 0] > half[:, 1]
    wanted[0] = False
    return dict(zip(np.flatnonzero(wanted).tolist(), counts[wanted].tolist(), strict=True))


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("threads", [1, 2])
def test_redrawn_bitmaps_give_every_set_and_count(task, threads):
    rows = dense_rows(threads, n=6000, items=20)
    found = fimbench.mine(rows, min_count=1400, task=task, threads=threads)
    masks = np.add.reduceat(1 << found.ids.astype(np.int64), found.offsets[:-1])
    expected = by_counting_all_subsets(rows, 20, 1400, task)
    assert len(found) == len(expected) > 1000
    assert dict(zip(masks.tolist(), found.counts.tolist(), strict=True)) == expected


@pytest.mark.parametrize("task", TASKS)
def test_the_order_does_not_depend_on_the_threads(cramped, task):
    for rows in random_case(5)[0], dense_rows(0, n=300, items=13):
        alone, *others = (
            fimbench.mine(rows, min_count=2, task=task, threads=threads) for threads in (1, 2, 5)
        )
        for other in others:
            assert np.array_equal(other.ids, alone.ids)
            assert np.array_equal(other.offsets, alone.offsets)


@pytest.mark.parametrize("task", TASKS)
def test_many_equal_rows_are_merged(task):
    rows = random_case(3)[0] * 40
    data = fimbench.read(rows)
    assert len(merging.merge_equal_rows(data)) <= 600
    assert as_dict(fimbench.mine(data, min_count=80, task=task)) == brute_force(rows, 80, task)


@pytest.mark.parametrize("seed", [1, 3, 4])
def test_weights_beyond_32_bits(seed):
    rows, scale = random_case(seed)[0], 2**37 + 12345
    found = fimbench.mine(rows, min_count=3 * scale, row_weights=[scale] * len(rows))
    assert as_dict(found) == {items: n * scale for items, n in brute_force(rows, 3).items()}


def test_counts_do_not_overflow():
    rows = [range(100)] * 2
    assert fimbench.count(rows, min_count=2) == 2**100 - 1
    assert fimbench.count(rows, min_count=2, min_len=50, max_len=50) == comb(100, 50)
    assert len(fimbench.mine(rows, min_count=2, min_len=99)) == 101


def test_one_huge_row():
    rows = [range(30_000), *([item, -1] for item in range(200))]
    assert fimbench.count(rows, min_count=1, task="maximal") == 201
    assert fimbench.count(rows, min_count=1, task="closed") == 402


def test_small_jobs_start_no_thread(monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", None)
    assert fimbench.count([[1, 2], [2, 3]], min_count=1, threads=8) == 5


@pytest.mark.parametrize("threads", [1, 2])
def test_progress_rises(cramped, threads):
    shares = []
    rows = dense_rows(1, n=300, items=14)
    fimbench.count(rows, min_count=2, task="closed", threads=threads, progress=shares.append)
    assert len(shares) > 5
    assert min(np.diff(shares)) > -1e-9
    assert 0 <= shares[0] < 0.5 < shares[-1] <= 1 + 1e-9


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_an_endless_search(threads):
    fimbench.count([[1]], min_count=1)
    data, before = fimbench.read(dense_rows(0, items=80)), threading.active_count()
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        fimbench.count(data, min_count=5, task="closed", threads=threads)
    timer.join()
    time.sleep(0.1)
    assert threading.active_count() <= before


def known_counts():
    with shared("data/fimi/known_counts.csv").open() as file:
        return list(csv.DictReader(file))


def test_known_counts():
    loaded = {}
    for case in known_counts():
        name = case["dataset"]
        if name not in loaded:
            loaded[name] = fimbench.read(shared(f"data/fimi/{name}.dat.xz"))
        found = fimbench.count(loaded[name], min_count=int(case["min_count"]), task=case["task"])
        assert found == int(case["patterns"]), case


IN_ANOTHER_MODE = """
import fimbench
from engine_cases import TASKS, check, dense_rows
from fimbench_algorithms.auto import branch, schedule

branch.FIRST_BLOCK, branch.WORK_A_STEP, schedule.ALONE_FOR = 8, 50_000, 0
for seed in range(21):
    check(seed, threads=1 + seed % 2)
print(*(fimbench.count(dense_rows(0), min_count=900, task=task) for task in TASKS))
"""


HASWELL = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+bmi,+bmi2,+popcnt"}
WITHOUT_AVX512 = "+avx512f" not in get_host_cpu_features()


@pytest.mark.parametrize(
    "mode",
    [
        pytest.param({"NUMBA_BOUNDSCHECK": "1"}, id="checked"),
        pytest.param({"NUMBA_CPU_NAME": "generic"}, id="generic"),
        pytest.param(
            HASWELL, id="avx2", marks=pytest.mark.skipif(WITHOUT_AVX512, reason="it is the default")
        ),
    ],
)
def test_with_pointers_checked_and_without_vector_instructions(mode):
    command, folder = [sys.executable, "-c", IN_ANOTHER_MODE], Path(__file__).parent
    printed = subprocess.check_output(command, env=os.environ | mode, cwd=folder, text=True)
    here = [fimbench.count(dense_rows(0), min_count=900, task=task) for task in TASKS]
    assert list(map(int, printed.split())) == here
