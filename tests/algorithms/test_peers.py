import sys
from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import as_dict, rows, spelled

import fimbench
from fimbench import plugins
from fimbench.reference import brute_force

PEERS = [
    ("fim", {"algo": "pyfim-fpgrowth"}),
    ("fim", {"algo": "pyfim-eclat", "frame": True}),
    ("fim", {"algo": "pyfim-apriori"}),
    ("mlxtend", {"algo": "mlxtend"}),
    ("rusket", {"algo": "rusket"}),
    ("rusket", {"algo": "rusket", "method": "eclat"}),
]

# Every subset of every row, so frequent sets only. FIRST is the length that its tally starts at.
PROGRAM = """
import collections, itertools, sys
*leading, data, least, out = sys.argv[1:] + [None] * sys.argv[-1].isdigit()
assert leading == LEADING
rows = [line.split() for line in open(data)]
subsets = (s for row in rows for k in range(len(row) + 1) for s in itertools.combinations(row, k))
found = {s: n for s, n in collections.Counter(subsets).items() if n >= int(least)}
if out:
    open(out, "w").write("".join(f"{' '.join(s)} ({n})\\n" for s, n in found.items()))
lengths = [sum(len(s) == k for s in found) for k in range(FIRST, 5)]
print(sum(lengths), *lengths, sep="\\n")
"""


@pytest.fixture(params=PEERS, ids=lambda peer: "-".join(map(str, peer[1].values())), scope="module")
def peer(request):
    pytest.importorskip(request.param[0])
    return request.param[1]


def script(path, code):
    path.write_text(f"#!{sys.executable} -S\n{code}")
    path.chmod(0o755)
    return str(path)


@settings(max_examples=40)
@given(st.lists(st.sets(st.integers(0, 5)).map(list), min_size=1, max_size=9), st.integers(1, 4))
def test_peers_equal_brute_force(peer, data, least):
    for padded in (data, [[*row, 8, 9] for row in data]):  # with items that are in every row
        for task in plugins.load(peer["algo"]).tasks if any(padded) else ():
            expected = brute_force(padded, least, task)
            asked = {"min_count": least, "task": task, **peer}
            assert as_dict(fimbench.mine(padded, **asked)) == expected
            assert fimbench.count(padded, **asked) == len(expected)
            if task != "maximal":
                pairs = sum(len(items) == 2 for items in expected)
                assert fimbench.count(padded, min_len=2, max_len=2, **asked) == pairs


def test_ties_are_kept_and_the_call_is_timed_once(peer):
    entered = []

    @contextmanager
    def timed():
        yield entered.append(True)

    found = fimbench.mine(rows("xy*7, z*93"), 0.07, timed=timed(), **peer)
    assert spelled(found) == {"x": 7, "y": 7, "xy": 7, "z": 93}
    assert entered == [True]


@pytest.mark.parametrize(
    ("algo", "module"),
    [("pyfim-eclat", "fim"), ("mlxtend", "mlxtend.frequent_patterns"), ("rusket", "rusket")],
)
def test_an_absent_peer_gives_the_install_line(algo, module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(fimbench.Unavailable, match=f"pip install {algo.split('-')[0]}"):
        fimbench.mine(rows("xy"), 1, algo=algo)


@pytest.mark.parametrize(
    ("style", "leading", "first"), [("fimi", [], 0), ("lcm5", ["Ff"], 0), ("grahne-zhu", [], 1)]
)
def test_a_program_in_each_style(tmp_path, style, leading, first):
    script(tmp_path / "fim_all", f"LEADING, FIRST = {leading}, {first}\n{PROGRAM}")
    data = rows("xy*2, xz, x, w")
    asked = {"min_count": 2, "algo": "program", "path": str(tmp_path), "style": style}
    assert spelled(fimbench.mine(data, **asked)) == {"x": 4, "y": 2, "xy": 2}
    assert fimbench.count(data, **asked) == 3
    with pytest.raises(fimbench.Unavailable, match=r"no program at .*fim_closed"):
        fimbench.count(data, task="closed", **asked)


@pytest.mark.parametrize("run", [fimbench.mine, fimbench.count])
@pytest.mark.parametrize(
    "code",
    [
        "raise SystemExit(3)",
        "print('usage: miner FILE')",
        "import sys; print(-5, 1); sys.argv[3:] and open(sys.argv[3], 'w').write('0 1: 5')",
    ],
)
def test_a_failing_program_is_never_taken_for_an_empty_answer(tmp_path, run, code):
    with pytest.raises(fimbench.FimbenchError, match=r"gave no answer|are not like"):
        run(rows("xy"), 1, algo="program", path=script(tmp_path / "miner", code))
