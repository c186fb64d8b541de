import pytest

import fimbench
from fimbench.plugins import load

OURS = ["apriori", "auto", "fpgrowth", "fpmax", "pads", "tfp"]


def test_every_built_in_algorithm_with_a_brute_force_is_listed():
    modules = {name: load(name).function.__module__ for name in fimbench.algorithms()}
    built_in = {n for n, m in modules.items() if m.startswith("fimbench_algorithms.")}
    assert {n for n in built_in if ".peers." not in modules[n]} == {*OURS, "maxfsfp"}


@pytest.mark.parametrize("name", OURS)
def test_a_built_in_algorithm_conforms(name):
    verdict = fimbench.check(name, inputs=60, seconds=120)
    assert verdict
    assert verdict.passed > 60 * len(load(name).tasks)
