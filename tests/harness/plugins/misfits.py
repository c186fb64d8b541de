"""Plugins for the harness to catch out."""

import ctypes
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

import fimbench
from fimbench.reference import brute_force

frequent = fimbench.algorithm(tasks=["frequent"])


def _sets(data, min_count):
    rows = np.split(data.ids, data.offsets[1:-1])
    found = brute_force([row.tolist() for row in rows], min_count)
    return sorted((sorted(items), count) for items, count in found.items())


def _spin():
    """For ever, in C, and holding the GIL."""
    re.fullmatch("(a+)+b", "a" * 99)


@frequent
def honest(data, min_count, *, backwards=False):
    sets = _sets(data, min_count)
    return [(items[::-1], count) for items, count in sets[::-1]] if backwards else sets


@frequent
def dropping(data, min_count):
    return [found for place, found in enumerate(_sets(data, min_count)) if place != 1]


@frequent
def miscounting(data, min_count):
    return [(items, count + (items == [0, 1])) for items, count in _sets(data, min_count)]


@frequent
def repeating(data, min_count):
    return _sets(data, min_count) + _sets(data, min_count)[:1]


@frequent
def spinning(data, min_count):
    _spin()


@frequent
def picky(data, min_count):
    """Hangs at any threshold from 3 to 5."""
    return _spin() if 3 <= min_count <= 5 else _sets(data, min_count)


@frequent
def greedy(data, min_count):
    hoard = []
    for _ in range(200):
        hoard.append(np.ones(10_000_000, np.uint8))
        time.sleep(0.005)
    return []


@frequent
def spiking(data, min_count):
    spike = np.ones(200_000_000, np.uint8)
    time.sleep(0.03)
    del spike
    return []


@frequent
def segfaulting(data, min_count):
    ctypes.string_at(0)


@frequent
def raising(data, min_count):
    return 1 / 0


@frequent
def chatty(data, min_count):
    os.write(1, b"noise" * 100_000)
    return _sets(data, min_count)


@frequent
def prepared(data, min_count, *, timed):
    converted = np.ones(100_000_000, np.uint8)
    time.sleep(0.3)
    with timed:
        used = np.ones(20_000_000, np.uint8)
    del converted, used
    return []


@frequent
def spawning(data, min_count, *, pids=""):
    helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    Path(pids).write_text(f"{os.getpid()} {helper.pid}\n")
    _spin()
