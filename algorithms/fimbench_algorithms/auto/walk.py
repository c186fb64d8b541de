"""The depth-first walk, in steps that can be paused and taken up again."""

from fimbench.arrays import Array, Ids, Ints
from fimbench.jit import kernel
from fimbench.jit.pointers import address_of, pointer
from fimbench_algorithms.auto.columns import visit_columns
from fimbench_algorithms.auto.nodes import (
    BITMAPS,
    DONE,
    FREQUENT,
    NO_ROOM,
    ROWS,
    WORDS,
    Candidates,
    Scratch,
    Search,
    candidates_of,
    open_node,
    put,
    report,
)
from fimbench_algorithms.auto.rows import visit_rows
from fimbench_algorithms.kernels.vectors import LANES

VISIT_WORK = 12


@kernel
def plant(
    nodes: Array,
    offsets: Ints,
    ids: Ids,
    weights: Ints,
    bucket: Ids,
    lists: Ints,
    items: int,
    total: int,
) -> int:
    """Builds a node with one extra item, in every row: its one child is the root of the search.

    Returns the length of the longest row.
    """
    node, free = nodes[0], pointer(lists)
    these = Candidates(free, free + items + 2, free + 2 * (items + 2))
    for item in range(items + 1):
        put(these, item, 0, total, item)
    these.columns[items + 1] = len(bucket)
    open_node(node, these, items, items + 1, items + 1)
    node.form, node.buckets = ROWS, address_of(pointer(bucket))
    node.starts, node.ranks = address_of(pointer(offsets)), address_of(pointer(ids))
    node.weights = address_of(pointer(weights)) if len(weights) else 0
    longest = 0
    for row in range(len(bucket)):
        longest = max(longest, offsets[row + 1] - offsets[row])
    return longest


@kernel
def walk(
    states: Array,
    nodes: Array,
    chosen: Ids,
    perfect: Ids,
    cubes: Ids,
    full_at: int,
    tallies: Ints,
    block: Ints,
    limits: Ints,
    table: Ints,
    found: Ids,
    values: Ints,
    ranks: Ids,
    tags: Ids,
    places: Ids,
    chunk: int,
) -> bool:
    """Searches until the work is spent or the output is full. False if it needs a larger block."""
    state = states[0]
    misaligned = -address_of(pointer(block)) // 8 % LANES  # words before the first whole vector
    search = Search(
        state.task,
        state.min_count,
        state,
        pointer(chosen),
        pointer(perfect),
        pointer(cubes),
        pointer(tallies),
        pointer(block) + misaligned,
        len(block) - misaligned,
        pointer(limits),
        Scratch(
            pointer(table),
            pointer(found),
            pointer(values),
            pointer(ranks),
            pointer(tags),
            pointer(places),
            chunk,
        ),
    )
    stack, depth, outcome = pointer(nodes), state.depth, DONE
    while depth >= 0 and state.work > 0 and state.written < full_at:
        node, below = stack[depth], stack[depth + 1]
        child = node.next
        if child >= node.stop:
            depth -= 1
            continue
        these = candidates_of(search, node)
        count = these.counts[child]
        search.chosen[node.chosen] = these.items[child]
        longest = state.max_len if count > search.min_count else state.tie_len
        shortest = node.chosen + (0 if search.task == FREQUENT else node.perfect)
        reach = node.chosen + node.perfect + child
        if count < search.min_count or shortest > longest or reach < state.min_len:
            outcome = DONE
        elif search.task == FREQUENT and (child == 0 or shortest == longest):
            report(search, node.chosen + 1, node.perfect, count)
            outcome = DONE
        elif node.form == WORDS:
            outcome = visit_columns(search, node, below, child, True)
        elif node.form == BITMAPS:
            outcome = visit_columns(search, node, below, child, False)
        else:
            outcome = visit_rows(search, node, below, child)
        if outcome == NO_ROOM:
            break
        node.next, depth = child + 1, depth + outcome
        state.work -= VISIT_WORK
    state.depth = depth
    return outcome != NO_ROOM
