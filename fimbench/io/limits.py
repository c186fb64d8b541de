"""How much input is taken. Past these sizes reading stops at once, with a message."""

from fimbench.errors import FimbenchError
from fimbench.memory import available_memory

MOST_ROWS = 2_000_000_000
MOST_ITEMS = 100_000_000  # in a text file: distinct cells
LONGEST_LINE = 64 << 20  # bytes
LARGEST_FILE = 64 << 30  # bytes, unpacked
LARGEST_WORKBOOK = 2 << 30  # bytes, unpacked: a sheet is read whole
SMALL = 64 << 20  # bytes of arrays that need no look at the memory


def check(name: object, amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise FimbenchError(f"{name} is past the limit of {limit:,} {unit}.")


def check_memory(name: object, held: int) -> None:
    """Stops while there is still room to stop in. Finishing needs as much again as is held."""
    if held > SMALL and held > available_memory():
        raise FimbenchError(
            f"{name} does not fit in this machine's memory. Mine it in blocks, with cluster=local."
        )
