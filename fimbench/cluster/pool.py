"""A cluster as mining sees it: somewhere to run functions, and how much each may take on."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import dask
import distributed
from dask.sizeof import sizeof
from dask.utils import parse_bytes

from fimbench.cluster.connection import workers_of
from fimbench.io.tables import Table
from fimbench.transactions import Transactions

T = TypeVar("T")
Future = distributed.Future[Any]

LARGEST_TASK = 64 << 20  # bytes of rows, or of results
TASKS_IN_MEMORY = 32  # a task needs several times its rows, beside all that its worker holds
FAN_IN = 8

LABEL_BYTES = 64


@sizeof.register(Transactions)
def _size_of_rows(data: Transactions) -> int:
    """Dask decides what to spill and what to move by these sizes."""
    return data.nbytes + sizeof([data.row_weights, data.grades]) + LABEL_BYTES * len(data.items)


@sizeof.register(Table)
def _size_of_table(table: Table) -> int:
    return sum(sizeof([c.codes, c.rows]) + LABEL_BYTES * len(c.values) for c in table.columns)


class Pool:
    """Every task is a pure function of its arguments, so Dask can redo what a lost worker held."""

    def __init__(self, client: distributed.Client) -> None:
        workers = workers_of(client).values()
        self.client, self.threads = client, sum(worker["nthreads"] for worker in workers)
        shares = (worker["memory_limit"] // worker["nthreads"] for worker in workers)
        self.memory: int = min(filter(None, shares), default=sys.maxsize)  # bytes for each thread
        fitting = min(LARGEST_TASK, self.memory // TASKS_IN_MEMORY)
        self.task_size: int = parse_bytes(dask.config.get("fimbench.task-size", fitting))

    def submit(self, function: Callable[..., Any], *args: Any) -> Future:
        return self.client.submit(function, *args, pure=False)

    def hold(self, value: Any) -> Future:
        """A value that is sent once, for many tasks to use."""
        return self.submit(Constant(value))

    def total(self, parts: Iterable[Future], add: Callable[[list[Any]], Any]) -> Future:
        """Adds up one or more parts in a tree. Given lazily, they never exist all at once."""
        rest = iter(parts)
        sums = [self.submit(add, some) for some in iter(lambda: list(islice(rest, FAN_IN)), [])]
        return sums[0] if len(sums) == 1 else self.total(sums, add)

    def ahead(self, started: Iterable[T]) -> Iterator[T]:
        """The same tasks, drawn early enough to keep the workers busy, and no earlier."""
        rest = iter(started)
        window = deque(islice(rest, 2 * self.threads))
        while window:
            yield window.popleft()
            window.extend(islice(rest, 1))

    def gather(self, function: Callable[[Any], T], values: Sequence[Future]) -> list[T]:
        """Something small about each value, fetched without the value."""
        return self.client.gather([self.submit(function, value) for value in values])


class Constant:
    """Hides a value from Dask, which would search a large list or dict for futures."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __call__(self) -> Any:
        return self.value
