"""The data sets that have a name. Listing them imports neither numba nor pandas."""

from dataclasses import replace
from typing import TYPE_CHECKING

from fimbench.datasets.entries import FIMI, PARTS, QuestShape, part_of
from fimbench.errors import FimbenchError, unknown

if TYPE_CHECKING:
    import pandas as pd

    from fimbench.transactions import Transactions

EMBEDDED = {
    "medical": "check-up findings of US adults with clinical grades, from NHANES 2017-2018",
    "paper-example": "the worked example of the MaxFSFP paper",
    "sleep": "survey answers on sleep and mood, from NHANES 2017-2018",
}
DISCHARGES = {
    "discharges": "diagnoses of 144,490 US hospital stays, from the CDC's NHDS 2010",
    "discharges-6341": "a part: 6,341 evenly spaced rows of discharges",
}


def names() -> dict[str, str]:
    """The listed names, each with a line about it. Other parts and Quest names work too."""
    return {name: describe(name) for name in (*EMBEDDED, *DISCHARGES, *FIMI, *PARTS, "T10I4D1M")}


def describe(name: str) -> str:
    """A line about a data set, which says so if it is synthetic or a part."""
    name = _spelled(name)
    if name in FIMI:
        return FIMI[name].about
    if part := part_of(name):
        return part.about
    if shape := QuestShape.named(name):
        return shape.about
    if name not in EMBEDDED | DISCHARGES:
        raise unknown("data set", name, names())
    return (EMBEDDED | DISCHARGES)[name]


def is_known(name: str) -> bool:
    name = _spelled(name)
    return bool(name in EMBEDDED | DISCHARGES | FIMI or part_of(name) or QuestShape.named(name))


def load(name: str) -> "Transactions":
    """A data set by name, such as "medical", "chess" or the synthetic "T10I4D1M".

    It is looked for under the folder FIMBENCH_DATA, and else downloaded once.
    """
    name, about = _spelled(name), describe(name)
    if name in EMBEDDED:
        return _embedded(name)
    from fimbench.datasets import discharges, fimi, quest

    if name in DISCHARGES:
        data = discharges.load() if name == "discharges" else discharges.spaced(6341)
    elif shape := None if name in FIMI else QuestShape.named(name):
        data = quest.generate(shape)
    else:
        data = fimi.load(name)
    return replace(data, notes=(about,))


def load_table(name: str) -> "pd.DataFrame":
    """A survey by name, with a column for each question."""
    if _spelled(name) != "sleep":
        raise FimbenchError(f"{name} is not a table of answers; the data set sleep is one.")
    from fimbench.datasets import embedded

    return embedded.sleep()


def _embedded(name: str) -> "Transactions":
    from fimbench.datasets import embedded

    if name == "sleep":
        from fimbench.io.reading import read

        return replace(read(embedded.sleep()), notes=(EMBEDDED[name],))
    return embedded.medical() if name == "medical" else embedded.paper_example()


def _spelled(name: str) -> str:
    """The name as the catalogue spells it, whatever its case and its choice of _ or -."""
    typed = name.casefold().replace("_", "-")
    whole, first, rest = typed.partition("-first")
    listed = {known.casefold().replace("_", "-"): known for known in EMBEDDED | DISCHARGES | FIMI}
    return listed[whole] + first + rest if whole in listed else name


dataset = load  # its public name
