"""A web page, which is drawn from the whole result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fimbench.errors import TooManyResults
from fimbench.growing import join
from fimbench.result import Result

MOST_ROWS = 1_000_000


@contextmanager
def open_page(path: Path, like: Result) -> Iterator[Callable[[Result], None]]:
    from fimbench.report.page import write_page

    batches: list[Result] = []

    def add(batch: Result) -> None:
        batches.append(batch)
        if sum(map(len, batches)) > MOST_ROWS:
            raise TooManyResults(
                f"A page is made from at most {MOST_ROWS:,} {like.noun}. "
                "Write a .csv or .parquet file, or try top=1000."
            )

    yield add
    write_page(join(batches or [like[:0]]), path)
