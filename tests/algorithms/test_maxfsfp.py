import json
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from fimbench_algorithms.kernels.fsfp import branches, index
from fimbench_algorithms.maxfsfp import miner
from fimbench_algorithms.maxfsfp.limits import settle
from fimbench_algorithms.maxfsfp.steps import Steps
from support import rows, shared

import fimbench
from fimbench.growing import join
from fimbench.reference import brute_force
from fimbench.severity import Weighed, weigh

pytestmark = pytest.mark.filterwarnings("ignore:There are weights for items")

LEVELS = {None: (1, 1, 1), 1: (0, 1, 3), 2: (1, 3, 5), 3: (3, 5, 7), 4: (5, 7, 9), 5: (7, 9, 10)}


def mine(data, **options):
    return fimbench.mine(data, algo="maxfsfp", **options)


def table(patterns):
    """{(base, absent, effect): (count, three supports, lift)}. Fails if one is there twice."""
    frame = patterns.to_pandas()
    found = {tuple(map(frozenset, row[:3])): row[3:] for row in frame.itertuples(False, None)}
    assert len(found) == len(patterns)
    return found


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    np.testing.assert_allclose([found[key] for key in expected], [*expected.values()], rtol=1e-9)


def by_definition(data, weights, theta, sigma, epsilon, core_count, connect_count):
    """The table and the number of bases, in exact arithmetic, from every subset of every row."""
    theta, sigma, epsilon = (Fraction(str(share)) for share in (theta, sigma, epsilon))

    def corners(weight):
        return np.array([Fraction(str(corner)) for corner in LEVELS.get(weight, weight)])

    def tally(some_rows):
        sizes = ((row, size) for row in some_rows for size in range(len(row) + 1))
        return Counter(frozenset(part) for row, size in sizes for part in combinations(row, size))

    def largest(sets):
        return [one for one in sets if not any(one < other for other in sets)]

    weighed = [{i: corners(row[i]) * corners(weights.get(i)) for i in row} for row in data]
    everywhere = tally(data)
    severity = {
        item: sum(row[item] for row in weighed if item in row) / everywhere[frozenset([item])]
        for item in set().union(*data)
    }
    levels = [sum(sum(row.values())) / (3 * len(row)) for row in weighed if row]
    total = len(data) * sum(levels) / len(levels)

    def support(items, count):
        return sum(severity[item] for item in items) * count / len(items) / total

    alone = {items: support(items, count) for items, count in everywhere.items() if items}
    core = {s for s in alone if alone[s][0] >= theta and everywhere[s] >= core_count}
    bases = largest([s for s in core if all(frozenset([item]) in core for item in s)])
    in_band = {
        s
        for s, (low, _, high) in alone.items()
        if sigma <= low and high <= theta and all(alone[frozenset([i])][0] >= sigma for i in s)
    }
    found = {}
    for base in bases:
        for present in {base.intersection(row) for row in data} - {frozenset()}:
            counts = tally(row.keys() - base for row in data if base.intersection(row) == present)
            attached = []
            for effect in in_band & counts.keys():
                low, _, high = support(present | effect, counts[effect])
                fits = sigma <= low <= high <= theta if present == base else epsilon <= low <= theta
                attached += [effect] * (fits and counts[effect] >= connect_count)
            for effect in largest(attached) or [frozenset()] * (present == base):
                count = counts[effect]
                lift = count / counts[frozenset()] / (everywhere[effect] / len(data))
                supports = map(float, support(present | effect, count))
                found[present, base - present, effect] = (count, *supports, lift)
    return found, len(bases)


def random_question(seed):
    pick = random.Random(seed)
    rates = {item: pick.choice([0.1, 0.2, 0.4, 0.7, 0.95]) for item in "abcdefgh"}
    kinds = [[None], [None], [3], [4, 5], [None, *LEVELS], [(1, 1, 1), (2, 2, 2), (0.5, 0.6, 0.7)]]
    local, harm = pick.choice(kinds), pick.choice(kinds)
    data = [
        {item: pick.choice(local) for item in rates if pick.random() < rates[item]}
        for _ in range(pick.choice([5, 10, 20, 40]))
    ]
    data += [{"a": pick.choice(local)}, *data[: pick.randrange(4)]][: pick.choice([1, 5])]
    weights = {item: level for item in rates if (level := pick.choice(harm))}
    theta = pick.choice([0.1, 0.2, 0.25, 0.4, 0.5, 0.8])
    sigma = min(theta, pick.choice([0.01, 0.03, 0.05, 0.1, 0.25, round(2 / len(data), 2)]))
    return data, {
        "weights": weights if any(weights.keys() & row for row in data) else {},
        "theta": theta,
        "sigma": sigma,
        "epsilon": pick.choice([sigma, sigma, sigma / 4, 0.15]),
        "core_count": pick.choice([1, 1, 4]),
        "connect_count": pick.choice([1, 1, 2]),
    }


def routes(monkeypatch):
    """Sends the search each way that it can go, and makes it pause and grow at every turn."""
    yield
    for costs, rare in [((0, -1), 128), ((-1e6, 1e6), 3), ((1e6, 1e6), 1000), ((0, -1), 2)]:
        with monkeypatch.context() as patch:
            patch.setattr(miner, "COSTS", miner.Costs(*map(float, costs)))
            patch.setattr(index, "RARE", rare)
            patch.setattr(index, "FREE_WORDS", 0)
            if rare == 2:
                patch.setattr(miner, "FIRST_ROOM", 1)
                patch.setattr(miner, "SETS_A_BATCH", 7)
                patch.setattr(branches, "BRANCHES_A_BATCH", 3)
            yield


def test_the_reference_cases():
    cases = json.loads(shared("maxfsfp/cases.json").read_text())
    assert len(cases) == 42
    for case in cases:
        options = dict(case["input"])
        found = table(mine(options.pop("rows"), **options))
        expected = {
            tuple(frozenset(p[side]) for side in ("base", "absent", "effect")): p
            for p in case["expected"]
        }
        assert found.keys() == expected.keys(), case["name"]
        for key, pattern in expected.items():
            wanted = [pattern["count"], *pattern["support"]]
            assert found[key][:4] == pytest.approx(wanted, abs=1e-9), case["name"]


@pytest.mark.parametrize("seed", range(80))
def test_random_inputs_match_the_definition_by_every_route(seed, monkeypatch):
    data, options = random_question(seed)
    expected, bases = by_definition(data, **options)
    for _ in routes(monkeypatch):
        patterns = mine(data, **options)
        assert_same(table(patterns), expected)
        assert patterns.candidate_bases >= patterns.bases == bases


def skewed(seed, n_rows=1500, n_items=150):
    """Rows with enough items for masks of several words."""
    pick = np.random.default_rng(seed)
    held = pick.random((n_rows, n_items)) < 0.7 / np.arange(1, n_items + 1) ** 0.7
    return [np.flatnonzero(row).tolist() for row in held]


@pytest.mark.parametrize("weights", [None, {item: 4 + item % 2 for item in range(150)}])
def test_counts_are_direct_counts_and_no_route_changes_them(weights, monkeypatch):
    data, options = skewed(1), {"theta": 0.15, "sigma": 0.006, "epsilon": 0.005, "weights": weights}
    found = table(mine(data, **options))
    assert len(found) > 500
    holders = [{at for at, row in enumerate(data) if item in row} for item in range(150)]
    for (base, absent, effect), (count, *_) in found.items():
        held = set.intersection(*(holders[item] for item in base | effect))
        assert count == len(held.difference(*(holders[item] for item in absent)))
    for _ in routes(monkeypatch):
        assert table(mine(data, **options)) == found


def test_without_weights_the_bases_are_the_maximal_frequent_sets(monkeypatch):
    data = fimbench.read(skewed(2, 300, 70))
    maximal, severity = brute_force(data, 6, "maximal"), weigh(data)
    for _ in routes(monkeypatch):
        steps = Steps(data, severity, settle(severity, theta=0.02, sigma=0.02))
        bases = [frozenset(base) for batch, _ in steps.bases() for base in batch]
        assert Counter(bases) == Counter(maximal.keys())


@pytest.mark.parametrize("seed", range(5))
def test_order_names_and_scale_change_nothing(seed):
    pick = random.Random(seed)
    data = [{item: pick.choice([4, 5]) for item in row} for row in skewed(seed, 200, 20)]
    weights = {item: (1 + item % 3, 2 + item % 3, 2.5 + item % 3) for item in range(20)}
    expected = table(mine(data, weights=weights, theta=0.12, sigma=0.01))
    assert any(effect for _, _, effect in expected)
    changed = [{-item: row[item] for item in row} for row in pick.sample(data, len(data))]
    scaled = {-item: tuple(0.3 * corner for corner in weights[item]) for item in weights}
    found = table(mine(changed, weights=scaled, theta=0.12, sigma=0.01))
    renamed = {tuple(frozenset(-i for i in side) for side in key): found[key] for key in found}
    assert_same(renamed, expected)


@pytest.mark.parametrize("question", [(0.1, 0.01, 329, 9), (0.05, 0.005, 1292, 24)])
def test_hospital_discharges(question):
    theta, sigma, *expected = question
    found = mine(shared("data/medical/nhds2010-dx3-6341.dat.xz"), theta=theta, sigma=sigma)
    assert [len(found), found.bases] == expected


@pytest.mark.parametrize(
    "known", [("chess", 1400, 23792), ("mushroom", 100, 5776), ("T10I4D100K", 100, 4054)]
)
def test_known_numbers_of_maximal_sets(known):
    name, min_count, maximal = known
    data = fimbench.read(shared(f"data/fimi/{name}.dat.xz"))
    severity = weigh(data)
    steps = Steps(data, severity, settle(severity, min_count, theta=min_count / len(data)))
    assert sum(len(batch) for batch, _ in steps.bases()) == maximal


@pytest.mark.parametrize("weights", [None, {item: 4 + item % 2 for item in range(-1, 200)}])
def test_long_equal_rows_do_not_explode(weights):
    data = [[-1, *range(200)]] * 2 + [[-1]] * 8
    found = mine(data, theta=0.5, sigma=0.1, weights=weights)
    assert list(found.effect) == [tuple(range(200))]
    assert list(mine(data, theta=0.1, sigma=0.1, weights=weights).base) == [tuple(range(-1, 200))]


def test_effects_that_are_all_too_common_or_too_wide_do_not_explode():
    weights = {item: 4 + item % 2 for item in range(-1, 60)}
    data = [[-1, *range(60)]] * 4 + [[-1]] * 6
    for sigma in (0.05, 0.4):
        found = mine(data, theta=0.42, sigma=sigma, weights=weights, core_count=5)
        assert found.sentences() == ["has -1"]


def test_the_steps_can_run_apart():
    data = fimbench.dataset("medical")
    halves = [data.take(part) for part in np.array_split(np.arange(len(data)), 2)]
    severity = weigh(halves[0]) + weigh(halves[1])
    steps = Steps(data, severity, settle(severity))
    [(bases, _)] = steps.bases()
    parts = [bases.take(np.array([at])) for at in range(len(bases))]
    expected = table(mine(data))
    assert_same(table(join(found for part in parts for found, _ in steps.effects(part))), expected)
    assert_same(
        table(mine(Weighed(data.offsets, data.ids, data.items, severity=severity))), expected
    )


def test_row_weights_repeat_rows():
    weighted = mine(rows("xy, xz, x, y"), row_weights=[3, 2, 4, 1], theta=0.6, sigma=0.2)
    assert table(weighted) == table(mine(rows("xy*3, xz*2, x*4, y"), theta=0.6, sigma=0.2))
    assert len(weighted) == 2


def test_ties_meet_every_threshold():
    found = mine(rows("xy*7, x*22, z*71"), theta="29%", sigma="7%")
    assert sorted(found.sentences()) == ["has x → also y", "has z"]


def test_min_support_stands_for_sigma():
    data = fimbench.dataset("paper-example")
    expected = table(mine(data, theta=0.33, sigma=0.16))
    assert table(mine(data, theta=0.33, min_count=2)) == expected
    assert table(mine(data, theta=0.33, min_support="16%")) == expected
    assert mine(data, theta=0.3, min_support=0.3).sigma == 0.3  # 4 of 12 rows, rounded up


def test_the_defaults_suit_the_medical_data():
    found = mine(fimbench.dataset("medical"))
    assert 30 < len(found) < 400 and len(found.absent.ids)
    assert found.ranked(10).counts.min() >= 30
    again = mine(found.source, theta=found.theta, sigma=found.sigma)
    assert table(again) == table(found)
    assert f"theta={found.theta}" in found.notes[0] and not again.notes


@pytest.mark.parametrize("given", [{}, {"theta": 0.9}, {"sigma": 0.8}, {"min_support": "80%"}])
def test_chosen_thresholds_suit_dense_data(given):
    found = mine(shared("data/fimi/chess.dat.xz"), **given)
    assert found.sigma <= found.theta and 0 < len(found) < 100_000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"theta": 0.1, "sigma": 0.2}, "sigma=0.2 is above theta=0.1"),
        ({"theta": 0.1, "min_count": 3}, "3 rows.*is above theta=0.1"),
        ({"theta": 10}, "theta=10%"),
        ({"sigma": 0}, "above 0"),
        ({"sigma": float("nan")}, "above 0"),
        ({"epsilon": "some"}, "not a share"),
        ({"core_count": 0}, "core_count=0"),
        ({"connect_count": 1.5}, "connect_count=1.5"),
        ({"sigma": 0.1, "min_count": 1}, "only one"),
        ({"thetta": 0.1}, "Did you mean 'theta'"),
    ],
)
def test_bad_thresholds_are_refused(options, message):
    with pytest.raises(fimbench.FimbenchError, match=message):
        mine(rows("xy*2, x, z"), **options)


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ({"theta": 0.9}, "The strongest is x, with a lower support of 0.75. Try theta=0.25"),
        ({"theta": 0.5, "core_count": 9}, "Try core_count=3"),
        ({"weights": {"z": 1}}, "lower support of 0: z."),
        ({"weights": dict.fromkeys("xyz", 1)}, "no row holds an item"),
        ({"theta": 0.7, "sigma": 0.4}, "sigma=0.4: z."),
        ({"theta": 0.7, "sigma": 0.6}, "Try a lower sigma"),
        ({"theta": 0.2, "sigma": 0.1, "weights": dict.fromkeys("xyz", 2)}, "at least 5 times"),
        ({"connect_count": 10**30}, "a lower connect_count"),
        ({"min_count": 9}, "no item reaches"),
    ],
)
def test_notes_say_what_is_missing_and_why(options, note):
    assert note in " ".join(mine(rows("xy*2, x, z"), **options).notes)


def test_an_empty_result_has_every_column():
    found = mine(rows("x, y"), theta=1)
    assert " ".join(found.to_pandas()) == (
        "base absent effect count support_low support support_high lift"
    )
    assert len(found.ranked()) == found.bases == 0 and found.sentences() == []
    assert len(mine(rows("x, y"), exclude=["x", "y"])) == 0


def test_a_large_result_streams_with_rising_progress():
    done = []
    options = {"theta": 0.03, "sigma": 0.003, "progress": done.append}
    sizes = [len(batch) for batch in fimbench.stream(skewed(3), algo="maxfsfp", **options)]
    assert len(sizes) > 2 and max(sizes) <= miner.SETS_A_BATCH
    assert done == sorted(done) and 0 <= done[0] < done[-1] == 1


def test_an_endless_search_returns_to_python():
    """That is where Ctrl-C is noticed. Any 30 of the 60 items are a base: over 10^17 of them."""
    data = [[item for item in range(60) if item != row] for row in range(60)]
    options = {"theta": 0.5, "sigma": 0.5, "connect_count": 61}

    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mine(data, progress=interrupt, **options)


def test_a_second_process_loads_the_kernels_from_the_cache():
    expected = len(mine(fimbench.dataset("medical")))
    script = """
import fimbench
from numba.core import event
with event.install_recorder("numba:compile") as compiled:
    print(len(fimbench.mine(fimbench.dataset("medical"), algo="maxfsfp")), len(compiled.buffer))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.split() == [str(expected), "0"]
