"""The depth-first walk, in steps that can be paused and taken up again."""

from fimbench.arrays import Array, Ids, Ints
from fimbench.jit import kernel
from fimbench.jit.pointers import pointer
from fimbench_algorithms.auto.columns import visit_columns
from fimbench_algorithms.auto.nodes import (
    BITMAPS,
    DONE,
    FREQUENT,
    NO_ROOM,
    WORDS,
    Scratch,
    Search,
    candidates_of,
    report,
)
from fimbench_algorithms.auto.rows import visit_rows

VISIT_WORK = 12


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
    search = Search(
        state.task,
        state.min_count,
        state,
        pointer(chosen),
        pointer(perfect),
        pointer(cubes),
        pointer(tallies),
        pointer(block),
        len(block),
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
