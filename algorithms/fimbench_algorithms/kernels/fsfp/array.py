"""The FSFP-array (Section 3.3), and a branch as one table.

The array has a row for each branch and a cell for each item outside the base. Only the row of the
current branch is held.
"""

from fimbench.jit import inline, routine
from fimbench.jit.bits import lowest_bit
from fimbench.jit.pointers import pointer
from fimbench_algorithms.kernels.fsfp.index import Index
from fimbench_algorithms.kernels.fsfp.rowsets import add, add_run, as_int, clear, count_common
from fimbench_algorithms.kernels.fsfp.state import Search, Tree
from fimbench_algorithms.kernels.vectors import SLACK, load_first, store

WORDS_AN_OCCURRENCE = 16  # words of bits that are counted in the time that reading one item takes
GATHERED = 2048  # occurrences at a time, which stay in the first-level cache


@routine
def _gather(index: Index, tree: Tree, word: int, owner: int) -> tuple[int, int, int]:
    """Copies the next rows end to end, so that a loop over them need not guess where each ends.

    Returns the word and the owner to go on from, and the number of occurrences.
    """
    offsets, ranks, n = pointer(index.offsets), pointer(index.ranks), 0
    while word < index.words and n < GATHERED:
        bits = pointer(tree.rows)[word]
        while bits:
            row, bits = 64 * word + lowest_bit(bits), bits & (bits - 1)
            start, length = offsets[row], offsets[row + 1] - offsets[row]
            for at in range(0, length, SLACK):
                items = load_first(ranks + start + at, length - at)
                store(pointer(tree.gathered) + n + at, items)
                store(pointer(tree.owners) + n + at, owner)
            n, owner = n + length, owner + 1
        word += 1
    return word, owner, n


@inline
def fill_array(index: Index, tree: Tree, count: int) -> None:
    """Counts every item in the branch: by columns or by rows, whichever reads less."""
    array, n_items = pointer(tree.array), len(tree.array)
    occurrences = count * len(index.ranks) / max(len(index.offsets) - 1, 1)
    if index.n_columns == n_items and len(index.columns) <= WORDS_AN_OCCURRENCE * occurrences:
        for item in range(n_items):
            column = pointer(index.columns) + item * index.words
            array[item] = count_common(pointer(tree.rows), column, index.words)
        return
    clear(array, n_items)
    word = owner = as_int(0)
    while word < index.words:
        word, owner, n = _gather(index, tree, word, owner)
        for at in range(n):
            array[pointer(tree.gathered)[at]] += 1


@inline
def tabulate(index: Index, tree: Tree, search: Search, n_members: int) -> None:
    """Copies the branch's rows to a table: a column of all of them, then the members' columns."""
    columns, places = pointer(tree.columns), pointer(tree.tally)
    clear(columns, (n_members + 1) * search.state.words)
    for member in range(n_members):
        places[search.members[member]] = search.places[member]
    word = owner = as_int(0)
    while word < index.words:
        word, owner, n = _gather(index, tree, word, owner)
        for at in range(n):  # an item that is no member lands in the first column
            add(columns + places[pointer(tree.gathered)[at]], pointer(tree.owners)[at])
    add_run(columns, as_int(0), owner)
    for member in range(n_members):
        places[search.members[member]] = 0
