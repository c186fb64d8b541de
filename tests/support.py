"""What many tests need: tiny data sets, and real ones where they are at hand."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"


def shared(path):
    """A file of the reference data beside the checkout. Skips the test if it is not there."""
    if not (SHARED / path).exists():
        pytest.skip(f"needs {path} from the reference data", allow_module_level=True)
    return SHARED / path


def rows(text):
    """`"xy*2, z"` is two rows {x, y} and one row {z}."""
    parts = (part.strip().partition("*") for part in text.split(","))
    return [list(letters) for letters, _, times in parts for _ in range(int(times or 1))]


def as_dict(patterns):
    """{frozenset of labels: count}. Fails if a set is there twice."""
    found = dict(zip(map(frozenset, patterns.sets), patterns.counts.tolist(), strict=True))
    assert len(found) == len(patterns)
    return found


def spelled(patterns):
    """{"xy": count}, for items that are letters."""
    return {"".join(sorted(items)): count for items, count in as_dict(patterns).items()}
