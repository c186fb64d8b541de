"""Christian Borgelt's miners in C, from the package pyfim."""

from collections.abc import Iterable
from typing import Any

import fimbench
from fimbench.plugins import Algorithm
from fimbench_algorithms.peers.calling import Timer, id_rows, imported, measured

TARGETS = {"frequent": "s", "closed": "c", "maximal": "m", "generators": "g"}


def _plugin(name: str) -> Algorithm:
    def mine(
        data: fimbench.Transactions,
        min_count: int,
        *,
        task: str,
        min_len: int,
        max_len: int | None,
        counting: bool,
        timed: Timer,
        frame: bool = False,
    ) -> Iterable[Any] | int:
        import pandas as pd

        miner = getattr(imported("fim", "pyfim"), name)
        # pyfim omits a set of items that are in every row. After an empty row there is none.
        rows = id_rows(data) + [()] * (task != "generators")
        longest = max_len or len(data.items)
        # With a limit pyfim would call a set closed whose supersets are merely too long.
        limit = {"zmax": max_len} if max_len and task in ("frequent", "generators") else {}
        report = "#" if counting else "a"
        with measured(timed):
            found = miner(rows, TARGETS[task], -min_count, report=report, **limit)
            if frame and not counting:
                pd.DataFrame(found, columns=["itemset", "count"])
        if counting:  # sets by (length, count), or an empty list
            spectrum = dict(found).items()
            return sum(int(sets) for (length, _), sets in spectrum if min_len <= length <= longest)
        return found

    mine.__name__ = name
    mine.__doc__ = f"A peer: pyfim's {name}. With frame=true, its time includes making a DataFrame."
    return fimbench.algorithm(tasks=TARGETS)(mine)


apriori, eclat, fpgrowth = map(_plugin, ("apriori", "eclat", "fpgrowth"))
