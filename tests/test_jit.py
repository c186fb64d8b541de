import os
import subprocess
import sys

import pytest

CALLER = """
import numpy as np
from fimbench.jit import kernel
from fimbench.jit.pointers import pointer
from toy.callee import place

@kernel
def read(values):
    return pointer(values)[place()]

print(read(np.arange(10, 15)), sum(read.stats.cache_hits.values()))
"""


@pytest.fixture
def run(tmp_path):
    """Runs, in a new process, a kernel that reads the place that another file gives."""
    (package := tmp_path / "toy").mkdir()
    (package / "caller.py").write_text(CALLER)

    def run(place, **settings):
        callee = f"from fimbench.jit import inline\n@inline\ndef place(): return {place}"
        (package / "callee.py").write_text(callee)
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | settings
        command = [sys.executable, "-B", "-c", "import toy.caller"]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


def test_the_cache_is_hit_until_a_callee_in_another_file_changes(run):
    assert [run(place).stdout for place in (1, 1, 2)] == ["11 0\n", "11 1\n", "12 0\n"]


def test_kernels_run_where_no_cache_can_be_written(run, tmp_path):
    (tmp_path / "file").touch()
    assert run(1, NUMBA_CACHE_DIR=str(tmp_path / "file" / "cache")).stdout == "11 0\n"


@pytest.mark.parametrize("place", [-1, 5])
def test_a_checked_pointer_cannot_stray(run, place):
    assert "IndexError: pointer is out of bounds" in run(place, NUMBA_BOUNDSCHECK="1").stderr
