"""Apriori, TFP, FP-growth, FPMax* and PADS. The conformance suite runs on them as well."""

import csv
import random
import signal
import subprocess
import sys
import threading
import tracemalloc
from itertools import product

import numpy as np
import pytest
from fimbench_algorithms import driver, levelwise, trees
from fimbench_algorithms.kernels.levels.table import build_table
from fimbench_algorithms.kernels.recode import Ranking, rank_items
from fimbench_algorithms.kernels.steps import WORK_A_STEP
from support import as_dict, rows, shared

import fimbench
from fimbench.reference import brute_force

FREQUENT, MAXIMAL = ["apriori", "tfp", "fpgrowth"], ["fpmax", "pads"]
TASK = dict.fromkeys(FREQUENT, "frequent") | dict.fromkeys(MAXIMAL, "maximal")
each_algorithm = pytest.mark.parametrize("algo", TASK)


def wide_input(seed):
    """Short rows whose conditional trees are wide: a few hubs meet many more frequent items."""
    chance = random.Random(seed)
    n_items, hubs = chance.choice([31, 32, 33, 34, 70]), range(-chance.randint(1, 4), 0)
    baskets = [
        [hub for hub in hubs if chance.random() < 0.8] + chance.sample(range(n_items), size)
        for size in chance.choices([1, 2, 3, 4], k=chance.choice([40, 200]))
    ]
    return baskets + [[item] for item in range(n_items) for _ in baskets], chance.randint(1, 3)


def dense_input(seed):
    chance = random.Random(seed)
    shares = [chance.uniform(0.3, 1.05) for _ in range(chance.randint(7, 12))]
    baskets = [
        [item for item, share in enumerate(shares) if chance.random() < share]
        for _ in range(chance.choice([5, 20, 80]))
    ]
    return baskets, chance.randint(1, 1 + len(baskets) // 3)


@pytest.fixture(params=["generous", "exact"])
def growth(request, monkeypatch):
    """With "exact", an arena gets only the room asked for, so that nearly every step grows one."""
    if request.param == "exact":
        monkeypatch.setattr(driver, "_capacity", lambda wanted: wanted)


@pytest.mark.parametrize("make", [wide_input, dense_input])
@pytest.mark.parametrize("algos", [FREQUENT, MAXIMAL], ids=["frequent", "maximal"])
def test_random_inputs_match_brute_force(algos, make, growth):
    for seed in range(12):
        baskets, least = make(seed)
        data, expected = fimbench.read(baskets), brute_force(baskets, least, TASK[algos[0]])
        for algo in algos:
            assert as_dict(fimbench.mine(data, min_count=least, algo=algo)) == expected, seed
            assert fimbench.count(data, min_count=least, algo=algo) == len(expected), seed


@each_algorithm
def test_a_long_single_path_under_a_rare_item(algo):
    nested = [[-1, *range(size)] for size in range(41)]
    under = nested + [[item] for item in range(40)] * 50  # now -1 is the rarest
    for baskets in (nested, under):
        expected = 1 if TASK[algo] == "maximal" else 2**41 - 1
        assert fimbench.count(baskets, min_count=1, algo=algo) == expected
    if TASK[algo] == "frequent":
        found = as_dict(fimbench.mine(nested, min_count=1, algo=algo, max_len=2))
        assert found == {
            frozenset(pair): 40 - max(pair) for pair in product(range(-1, 40), repeat=2)
        }


@each_algorithm
def test_large_and_zero_row_weights(algo):
    baskets, weights = rows("xyz, xy, xz, wxyz, y"), [10**9, 5 * 10**8, 3, 0, 1]
    found = as_dict(fimbench.mine(baskets, row_weights=weights, min_count=1, algo=algo))
    assert found[frozenset("xyz")] == 10**9
    assert len(found) == (7 if TASK[algo] == "frequent" else 1)
    assert found.get(frozenset("xy"), 15 * 10**8) == 15 * 10**8


@each_algorithm
def test_counts_past_32_bits_are_refused(algo):
    with pytest.raises(fimbench.FimbenchError, match="algo=auto"):
        fimbench.mine(rows("xy, x"), row_weights=[2**31, 1], min_count=1, algo=algo)


def known_counts():
    """The first, which is the quickest, of each data set and task."""
    lines = shared("data/fimi/known_counts.csv").read_text().splitlines()
    return {(row["dataset"], row["task"]): row for row in reversed(list(csv.DictReader(lines)))}


@pytest.mark.parametrize(
    "name",
    ["chess", "mushroom", "connect", "retail", "kosarak-first25000", "T40I10D100K-first10000"],
)
def test_known_counts(name):
    data, known = fimbench.read(shared(f"data/fimi/{name}.dat.xz")), known_counts()
    for algo, task in TASK.items():
        least, expected = int(known[name, task]["min_count"]), int(known[name, task]["patterns"])
        assert fimbench.count(data, min_count=least, algo=algo) == expected, algo


@pytest.mark.parametrize("algo", FREQUENT)
def test_results_in_many_batches_have_the_right_counts(algo):
    table = np.random.default_rng(1).random((300, 18)) < 0.8
    found = fimbench.mine([np.flatnonzero(row).tolist() for row in table], min_count=20, algo=algo)
    holders = np.bincount(table @ (1 << np.arange(18)), minlength=1 << 18).reshape([2] * 18)
    for axis in range(18):  # from the rows equal to a set to those that hold it
        holders = np.flip(np.flip(holders, axis).cumsum(axis), axis)
    expected = np.where(holders >= 20, holders, 0).ravel()
    masks = np.add.reduceat(1 << found.ids.astype(np.int64), found.offsets[:-1])
    assert len(found) > 200_000
    assert np.array_equal(np.bincount(masks, found.counts, 1 << 18)[1:], expected[1:])


@pytest.mark.parametrize("algo", FREQUENT)
def test_table_1_of_the_maxfsfp_paper_has_43_sets(algo):
    assert len(fimbench.mine(fimbench.dataset("paper-example"), min_count=4, algo=algo)) == 43


@pytest.mark.parametrize("algo", FREQUENT)
def test_table_3_of_the_fp_growth_paper(algo):
    answers = "23124 23123 32342 34232 23243 34232 33233 53415 23124 35232"
    data = [[f"t{q}_{a}" for q, a in enumerate(row, 1)] for row in answers.split()]
    table_3 = {  # what stands before each postfix
        "t4_2": ", t3_1, t1_2 t3_1, t2_3 t1_2 t3_1, t2_3 t3_1, t1_2, t2_3 t1_2, t2_3",
        "t5_3": ", t2_3",
        "t3_1": ", t1_2, t2_3 t1_2, t2_3",
        "t4_3": ", t5_2, t3_2 t5_2, t1_3 t5_2, t3_2, t1_3 t3_2, t1_3, t3_2 t5_2 t1_3",
        "t5_2": ", t3_2, t1_3, t3_2 t1_3",
        "t1_2": ", t2_3",
        "t3_2": ", t1_3",
    }
    listed = {
        frozenset([*before.split(), postfix])
        for postfix, sets in table_3.items()
        for before in sets.split(",")
    }
    omitted = {frozenset(["t1_3"]), frozenset(["t2_3"])}
    assert as_dict(fimbench.mine(data, "30%", algo=algo)).keys() == listed | omitted


def records(baskets, partial_counts):
    """A table as {(parent code, node code): count}, with the items in the order of their labels."""
    data = fimbench.read(baskets)
    order = np.arange(len(data.items), dtype=np.int32)
    root = trees.first_tree(data, Ranking(order, data.item_counts(), order))
    table = build_table(root.nodes, len(order), partial_counts, driver.allocate)
    codes = fimbench.Itemsets(table.offsets, table.ranks, data.items)
    columns = zip(codes, table.inherited, table.weights, strict=True)
    return {(code[:split], code[split:]): count for code, split, count in columns}


def test_the_p_tree_table_of_the_tfp_paper():
    # Its Figure 1(c) misprints the second row; the walk through the table has {2, 4, 5}.
    assert records([[1, 3, 4], [2, 4, 5], [2, 4, 6]], partial_counts=True) == {
        ((), (1,)): 1,
        ((), (2,)): 2,
        ((2,), (4,)): 2,
        ((1,), (3, 4)): 1,
        ((2, 4), (5,)): 1,
        ((2, 4), (6,)): 1,
    }


def test_apriori_reads_each_distinct_row_once():
    assert records([[1, 2], [1, 2, 3], [1, 2]], partial_counts=False) == {
        ((), (1, 2)): 2,
        ((), (1, 2, 3)): 1,
    }


def test_the_fp_tree_merges_shared_prefixes():
    data = fimbench.read(rows("abc*2, ab, ac, b"))
    root = trees.first_tree(data, rank_items(data.item_counts(), 1))
    # (parent, rank, count) of a, a-b, b, a-b-c and a-c
    assert root.nodes[1:].tolist() == [[0, 0, 4], [1, 1, 3], [0, 1, 1], [2, 2, 2], [1, 2, 1]]


@each_algorithm
def test_items_that_never_meet_need_a_few_megabytes(algo):
    data = fimbench.read([[row % 1000] for row in range(100_000)] + [[0, 1]])
    fimbench.mine(rows("xyz*2, xy, xz, yz"), min_count=1, algo=algo)  # loads the kernels
    tracemalloc.start()
    try:
        assert len(fimbench.mine(data, min_count=100, algo=algo)) == 1000
        assert tracemalloc.get_traced_memory()[1] < 8e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("algo", ["apriori", "tfp"])
def test_a_level_that_cannot_fit_is_refused_as_it_fills(algo, monkeypatch):
    monkeypatch.setattr(levelwise, "available_memory", lambda: 200_000_000)
    with pytest.raises(fimbench.TooManyResults, match=r"sets of 3 items needs .* algo=auto"):
        fimbench.count(all_but_one(600), min_count=1, algo=algo)


def all_but_one(size):
    """Rows in which every set but the whole is frequent, and no two have the same rows."""
    return [sorted(set(range(size)) - {item}) for item in range(size)]


def test_a_later_level_that_cannot_fit_is_foreseen(monkeypatch):
    monkeypatch.setattr(levelwise, "available_memory", lambda: 16 * 10**9)
    with pytest.raises(fimbench.TooManyResults, match=r"sets of 1[01] items needs"):
        fimbench.count(all_but_one(40), min_count=1, algo="apriori")


def test_looking_ahead_changes_no_answer(monkeypatch):
    monkeypatch.setattr(levelwise, "LOOK_AHEAD_FROM", 0)
    assert fimbench.count(all_but_one(21), min_count=1, algo="tfp") == 2**21 - 2


def test_an_arena_that_cannot_fit_is_refused(monkeypatch):
    monkeypatch.setattr(driver, "available_memory", lambda: 10**8)
    with pytest.raises(fimbench.TooManyResults, match="needs about 400 MB"):
        driver.allocate(10**8)


@each_algorithm
def test_a_long_search_returns_to_python_often_with_rising_progress(algo):
    table = np.random.default_rng(2).random((20_000, 50)) < 0.4
    data, shares = fimbench.read([np.flatnonzero(row).tolist() for row in table]), []
    fimbench.count(data, min_count=1000, algo=algo, progress=shares.append)
    assert len(set(shares)) > 4
    assert shares == sorted(shares)
    assert shares[0] >= 0 and 0.99 < shares[-1] <= 1


@each_algorithm
def test_large_data_is_built_in_steps_and_searched_beside_the_main_thread(algo):
    data = fimbench.read([[row % 7, 7 + row % 11, 18 + row % 2] for row in range(154)])
    large = data.take(np.tile(np.arange(154), 10_000))
    assert len(large.ids) > max(driver.LARGE, WORK_A_STEP)
    expected = brute_force(data, 7, TASK[algo])
    found = as_dict(fimbench.mine(large, min_count=70_000, algo=algo))
    assert found == {items: 10_000 * count for items, count in expected.items()}


def test_ctrl_c_does_not_wait_for_a_long_step():
    release, finished = threading.Event(), threading.Event()

    def step():
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        release.wait(30)
        finished.set()

    with pytest.raises(KeyboardInterrupt):
        driver._interruptibly(step)
    assert not finished.is_set()
    release.set()


SECOND_PROCESS = """
import fimbench, numba.core.event as event
with event.install_recorder("numba:compile") as compiled:
    for algo in {algos}:
        print(fimbench.count([[1, 2, 3], [1, 2], [1, 3], [2, 3]], min_count=1, algo=algo))
print(len(compiled.buffer))
"""


def test_a_second_process_compiles_nothing():
    for algo in TASK:
        fimbench.count([[1, 2, 3], [1, 2], [1, 3], [2, 3]], min_count=1, algo=algo)
    command = [sys.executable, "-c", SECOND_PROCESS.format(algos=list(TASK))]
    printed = subprocess.check_output(command, text=True)
    assert printed.split() == ["7", "7", "7", "1", "1", "0"]
