from importlib.metadata import EntryPoint

import pytest

import fimbench
from fimbench import plugins


@pytest.mark.parametrize(
    ("tasks", "function", "message"),
    [
        (["frequnt"], lambda data, min_count: [], "tasks="),
        (["frequent"], lambda data: [], "first two parameters"),
        (["frequent", "closed"], lambda data, min_count: [], "parameter `task`"),
        (["frequent"], lambda data, min_count, *, depth: [], "default for its option 'depth'"),
    ],
)
def test_a_plugin_is_checked_when_it_is_marked(tasks, function, message):
    with pytest.raises(fimbench.FimbenchError, match=message):
        fimbench.algorithm(tasks=tasks)(function)


def test_keyword_parameters_become_options():
    @fimbench.algorithm(tasks=["frequent"])
    def first(data, min_count, *, item=0, threads=1):
        yield [item], threads

    assert first.options == {"item": 0}
    found = fimbench.mine([["x", "y"]], min_count=1, algo=first, item=1, threads=7)
    assert (list(found.sets), list(found.counts)) == ([("y",)], [7])


@pytest.mark.parametrize("target", ["no_such_module:mine", "os:getcwd"])
def test_a_broken_plugin_spoils_only_itself(monkeypatch, target):
    monkeypatch.setitem(plugins._installed(), "broken", EntryPoint("broken", target, plugins.GROUP))
    with pytest.raises(fimbench.Unavailable, match="'broken'"):
        fimbench.mine([[1]], 1, algo="broken")
    assert "broken" in fimbench.algorithms()
    assert fimbench.count([[1]], 1) == 1
