"""Association rules, and what can be done with them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fimbench.arrays import Array, Floats, Ids, Ints
from fimbench.associations import measures, ranking
from fimbench.associations.contingency import Tables, corrected
from fimbench.associations.family import Family
from fimbench.associations.improvement import simpler_confidence
from fimbench.associations.kernels.splitting import Batch
from fimbench.associations.recommending import Recommender
from fimbench.associations.request import measure_name, measure_names, prunings
from fimbench.associations.space import Space
from fimbench.errors import FimbenchError, unknown
from fimbench.itemsets import Itemsets
from fimbench.query import Labels
from fimbench.result import Column, Result
from fimbench.thresholds import share, whole
from fimbench.transactions import Transactions

if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False, repr=False)
class Rules(Result):
    """Rules "antecedent -> consequent". Each is three places in `family`; all else is derived."""

    noun = "rules"

    wholes: Ids  # the two sides together
    lefts: Ids
    rights: Ids
    family: Family
    space: Space
    source: Transactions | None = None
    shown: tuple[str, ...] = measures.USUAL
    notes: tuple[str, ...] = ()

    @property
    def antecedents(self) -> Itemsets:
        return self.family.sets.take(self.lefts.astype(np.int64))

    @property
    def consequents(self) -> Itemsets:
        return self.family.sets.take(self.rights.astype(np.int64))

    @property
    def counts(self) -> Ints:
        return self.family.counts[self.wholes]

    @property
    def items(self) -> Sequence[Hashable]:
        return self.family.items

    @property
    def rows(self) -> int:
        return self.family.rows

    @property
    def nbytes(self) -> int:
        """With the columns of its table: rules that leave no room for those are of no use."""
        return super().nbytes + 8 * len(self) * (2 + len(self.shown))

    def tables(self) -> Tables:
        """The 2x2 table of each rule."""
        counts = self.family.counts
        return Tables.of(self.counts, counts[self.lefts], counts[self.rights], self.rows)

    def columns(self) -> dict[str, Column]:
        sides = {"antecedent": self.antecedents, "consequent": self.consequents}
        return sides | self._measured(self.shown)

    def column(self, name: str) -> Column:
        """A side, or any measure, shown or not."""
        if name == "antecedent":
            return self.antecedents
        return self.consequents if name == "consequent" else self.measure(name)

    def measure(self, name: str) -> Array:
        return self._measured([measure_name(name)]).popitem()[1]

    def with_measures(self, *names: str) -> Self:
        """The same rules with more columns; "all" gives every measure."""
        return replace(self, shown=tuple(dict.fromkeys(self.shown + measure_names(names))))

    def _measured(self, names: Iterable[str]) -> dict[str, Array]:
        tables = self.tables()
        return {name: self._measure(name, tables) for name in names}

    def _measure(self, name: str, tables: Tables) -> Array:
        match name:
            case "count":
                return self.counts
            case "p_corrected":
                tests = self.space.tests[self.family.lengths(self.wholes)]
                return corrected(measures.measure("fisher_p", tables), tests)
            case "improvement":
                simpler = simpler_confidence(self.family, self._places, tables, exact=True)
                return tables.both / tables.left - simpler
            case "surprise":
                simpler = simpler_confidence(self.family, self._places, tables, exact=False)
                return measures.surprise(tables, simpler)
        return measures.measure(name, tables)

    @property
    def _places(self) -> Batch:
        return Batch(self.wholes, self.lefts, self.rights)

    def to_pandas(self) -> "pd.DataFrame":
        """A DataFrame in which each side is a tuple of labels. Equal sides share one tuple."""
        import pandas as pd

        sides = {"antecedent": self.lefts, "consequent": self.rights}
        tuples = {
            name: pd.Series(self.family.tuples(places), dtype=object, copy=False)
            for name, places in sides.items()
        }
        return pd.DataFrame(tuples | self._measured(self.shown), copy=False)

    def holding(self, items: Labels, side: str | None = None) -> Self:
        """The rules that hold all of these items: anywhere, or in "antecedent" or "consequent"."""
        sides = {"antecedent": self.lefts, "consequent": self.rights}
        if side is not None and side not in sides:
            raise unknown("side", side, sides)
        sets = self.family.sets
        return self[sets.holds(sets.ids_of(items))[sides[side] if side else self.wholes]]

    def at_least(self, **bars: float) -> Self:
        """The rules that reach a value on each measure: `at_least(lift=2, count=10)`."""
        rules = self
        for name, bar in bars.items():
            rules = rules[rules.measure(name) >= bar]
        return rules

    def prune(self, kinds: str | Iterable[str] = "redundant", alpha: float | str = 0.05) -> Self:
        """Drops "redundant" rules, keeps "significant" ones (`p_corrected <= alpha`), or both."""
        rules, chosen = self, prunings(kinds)
        if "significant" in chosen:
            rules = rules[rules.measure("p_corrected") <= share(alpha, "alpha")]
        return rules[rules.measure("surprise") > 0] if "redundant" in chosen else rules

    def merit(self, by: str) -> Floats:
        """A measure turned so that more is better, with an undefined value worst."""
        values = self.measure(by).astype(np.float64, copy=False)
        values = -values if measure_name(by) in measures.BETTER_WHEN_LOW else values
        return np.where(np.isnan(values), -np.inf, values)

    def top(self, k: int, by: str = "confidence", *, per_consequent: bool = False) -> Self:
        """The best k, in all or for each consequent, best first.

        Of equals the more frequent wins, then the shorter, then the first by label.
        """
        k = whole(k, "top")
        best = ranking.best(self.family, self._places, self.merit(by), k, per_consequent)
        return self[best].with_measures(by)

    def ranked(self, k: int | None = None) -> Self:
        """The rules with those that matter first, or the first k of them.

        First come rules with one consequent that beat every simpler rule, the most surprising
        first and one for each itemset. Those that repeat them follow, and redundant ones are last.
        """
        return self[ranking.by_news(self.family, self._places, self.measure("surprise"), k)]

    def covered(self, rule: int, *, exceptions: bool = False) -> Ints:
        """The places of the rows in which a rule holds, or else only its antecedent does."""
        if self.source is None:
            raise FimbenchError("These rules came without their data, so they cannot name rows.")
        one = self[rule]
        applies = self.source.holds(one.antecedents.ids.tolist())
        comes_true = self.source.holds(one.consequents.ids.tolist())
        return np.flatnonzero(applies & (comes_true != exceptions))

    def recommend(self, baskets: Any, top: int = 5, by: str = "confidence") -> "pd.DataFrame":
        """For one basket or many, the best items that it lacks, each with the rule that says so."""
        if by not in self._recommenders:
            ordered = self.top(max(len(self), 1), by)
            self._recommenders[by] = ordered, Recommender(ordered.antecedents, ordered.consequents)
        rules, recommender = self._recommenders[by]
        found = recommender.pick(baskets, whole(top, "top"))
        table = rules[found.rules].to_pandas()
        table.insert(0, "item", [self.items[item] for item in found.items.tolist()])
        table.insert(0, "basket", found.baskets)
        return table

    @cached_property
    def _recommenders(self) -> dict[str, tuple["Rules", Recommender]]:
        return {}  # kept, since baskets often come one by one
