"""Pictures of data and results. They are plain matplotlib figures: pyplot is never involved."""

from collections.abc import Callable
from typing import Any

from matplotlib.figure import Figure

from fimbench.errors import FimbenchError, unknown
from fimbench.report.pictures import bars, effects, rules
from fimbench.report.pictures.canvas import message

# For each thing, by its noun, the pictures that it has. The first is the default.
KINDS: dict[str, dict[str, Callable[[Any], Figure]]] = {
    "rows": {"items": bars.items},
    "itemsets": {"itemsets": bars.itemsets, "lengths": bars.lengths},
    "rules": {"scatter": rules.scatter, "matrix": rules.matrix, "graph": rules.graph},
    "factors": {"forest": effects.forest},
    "patterns": {"bases": effects.bases},
    "PSQI records": {"totals": bars.psqi_totals},
}


def plot(thing: Any, kind: str | None = None) -> Figure:
    """A picture of `Transactions` or of a result."""
    noun = getattr(thing, "noun", "rows")
    if noun not in KINDS:
        raise FimbenchError(f"There is no picture of {noun}.")
    kinds = KINDS[noun]
    if kind is not None and kind not in kinds:
        raise unknown(f"picture of {noun}", kind, kinds)
    return kinds[kind or next(iter(kinds))](thing) if len(thing) else message(f"No {noun}")
