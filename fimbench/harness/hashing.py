"""The kernel behind an answer's digest."""

import numpy as np

from fimbench.arrays import Array, Ints
from fimbench.jit import inline, kernel


@inline
def _scramble(value: np.uint64) -> np.uint64:
    """The finalizer of SplitMix64."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@kernel
def absorb(offsets: Ints, ids: Array, hashes: Array) -> None:
    """Mixes each set into its hash, whatever the order of its items."""
    for row in range(len(hashes)):
        total = _scramble(~hashes[row])
        for at in range(offsets[row], offsets[row + 1]):
            total += _scramble(np.uint64(ids[at] + 1))
        hashes[row] = _scramble(total)
