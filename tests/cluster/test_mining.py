import os

import numpy as np
import pytest
from support import as_dict, rows, spelled

import fimbench
from fimbench.cluster.kernels import PAIRED
from fimbench.reference import brute_force

TASKS = ["frequent", "closed", "maximal"]


def random_rows(seed, size=60, items=8, share=0.6):
    random = np.random.default_rng(seed)
    held = random.random((size, items)) < random.uniform(share - 0.4, share + 0.4, items)
    held[:, 1] |= held[:, 0]  # so that not every set is closed
    return [np.flatnonzero(row).tolist() for row in held]


def same(data, client, **options):
    expected = as_dict(fimbench.mine(data, **options))
    assert as_dict(fimbench.mine(data, cluster=client, **options)) == expected
    return expected


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(("seed", "size"), [(1, "64MB"), (2, "500B")])
def test_results_equal_brute_force_with_and_without_splitting(client, task_size, task, seed, size):
    task_size(size)
    data = random_rows(seed, items=7)
    found = fimbench.mine(data, min_count=4, task=task, cluster=client)
    assert as_dict(found) == brute_force(data, 4, task)


@pytest.mark.parametrize("task", TASKS)
def test_skewed_data_with_more_items_than_are_paired(client, task):
    random = np.random.default_rng(0)
    data = fimbench.read((random.zipf(1.15, (9000, 5)) % 3000).tolist())
    assert (data.item_counts() >= 4).sum() > PAIRED
    same(data, client, min_count=4, task=task)


@pytest.mark.parametrize(
    "options",
    [
        {"min_len": 2, "max_len": 3},
        {"task": "closed", "min_len": 2, "max_len": 3},
        {"task": "maximal", "max_len": 3, "algo": "fpmax"},
        {"include": [2, 3], "exclude": [4]},
        {"task": "closed", "include": [0]},
        {"task": "maximal", "include": [5], "exclude": [1]},
        {"top": 7, "task": "closed"},
        {"row_weights": np.arange(60) % 4},
    ],
    ids=str,
)
def test_options_mean_what_they_do_on_one_machine(client, options):
    data = random_rows(3)
    expected = same(data, client, min_count=5, **options)
    assert fimbench.count(data, min_count=5, cluster=client, **options) == len(expected) > 0


def test_ties_an_item_in_every_row_and_nothing_frequent(client):
    found = fimbench.mine(rows("axy*7, az*93"), 0.07, task="closed", cluster=client)
    assert spelled(found) == {"a": 100, "axy": 7, "az": 93}
    assert found.supports.max() == 1
    assert len(fimbench.mine(rows("x, y"), 1.0, cluster=client)) == 0


def test_an_explosion_is_counted_and_streamed_in_bounded_batches(client, task_size):
    task_size("1MB")
    data = [list(range(40))] * 2
    assert fimbench.count(data, min_count=2, cluster=client) == 2**40 - 1
    assert len(fimbench.mine(data, min_count=2, task="closed", cluster=client)) == 1
    batches = list(fimbench.stream([list(range(17))] * 2, min_count=2, cluster=client))
    assert len({items for batch in batches for items in batch.sets}) == 2**17 - 1
    assert sum(map(len, batches)) == 2**17 - 1
    assert max(batch.nbytes for batch in batches) <= 1e6


def test_rules(client):
    def found(**options):
        table = fimbench.rules(random_rows(4), 0.2, 0.8, **options).to_pandas()
        return sorted(table.itertuples(index=False))

    assert found(cluster=client) == found() != []


@pytest.mark.parametrize("asked", [{}, {"theta": 0.1, "sigma": 0.03}])
def test_maxfsfp_with_grades_and_weights(client, asked):
    def found(**options):
        data = fimbench.dataset("medical")
        table = fimbench.mine(data, algo="maxfsfp", **asked, **options).to_pandas().round(9)
        return sorted(table.itertuples(index=False))

    assert found(cluster=client) == found() != []


def test_what_needs_the_rows_says_that_they_are_not_here(client):
    found = fimbench.mine(rows("xy*2, x, z"), min_count=2, task="maximal", cluster=client)
    with pytest.raises(fimbench.FimbenchError, match="stayed on the cluster"):
        fimbench.rules(found)


def test_a_killed_worker_changes_no_result(processes, client, task_size):
    task_size("100kB")
    doomed = processes.add_worker()
    client.wait_for_workers(3, timeout=120)
    data, held = fimbench.dataset("T10I4D5K"), []

    def kill_once(done):
        if not held:
            pids = client.run(os.getpid)
            held.extend(
                len(keys)
                for worker, keys in client.has_what().items()
                if pids[worker] == doomed.pid
            )
            doomed.kill()

    found = fimbench.mine(data, min_count=25, task="closed", cluster=client, progress=kill_once)
    assert as_dict(found) == as_dict(fimbench.mine(data, min_count=25, task="closed"))
    assert held[0] > 0
