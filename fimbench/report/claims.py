"""The claims of the MaxFSFP paper's Sections 5.2 to 5.4, put to every case that was measured."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from fimbench.report.cells import Cell, grouped
from fimbench.thresholds import share

TIME, PEAK = "wall_seconds", "peak_memory_mb"
RIVALS = ("pads", "fpmax")
MEDICAL = ("medical", "discharges-6341")  # the stand-ins for the paper's Medical set
SIMILAR, ENORMOUS = 1.5, 5.0  # our readings of the paper's words, as ratios
NOISE_MB = 0.5  # less memory than this cannot be told apart


class Race(NamedTuple):
    """MaxFSFP and both rivals, on one data set at one minimum count."""

    ours: Cell
    rivals: list[Cell]

    def best(self, metric: str) -> float:
        return min(rival[metric] for rival in self.rivals)


class Verdict(NamedTuple):
    section: str
    claim: str
    test: str
    cases: list[bool]

    @property
    def word(self) -> str:
        if not self.cases:
            return "not measured"
        return "holds" if all(self.cases) else "partly" if any(self.cases) else "does not hold"


def theta(cell: Cell) -> float:
    return share(cell.trial.job.algo_options.get("theta", 1), "theta")


def support(cell: Cell) -> float:
    return cell.trial.support or 0


def fuzzy(cells: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if not cell.failure and cell.values("bases")]


def verdicts(cells: list[Cell]) -> list[Verdict]:
    runs, races = fuzzy(cells), _races(cells)
    medical = [cell for cell in runs if cell.trial.data.name in MEDICAL]
    ladders = grouped(races, lambda race: (race.ours.trial.data.name, theta(race.ours))).values()
    ends = [(ladder[0], ladder[-1]) for ladder in ladders if len(ladder) > 1]
    rivalries = {id(race.rivals): race.rivals for race in races}.values()
    each_race, each_ladder = "at each count and theta", "from the highest count to the lowest"
    return [
        Verdict(
            "5.2",
            "On Medical, a wider gap between theta and sigma gives more bases.",
            "of two thetas at one sigma, the higher has more bases",
            [high["bases"] > low["bases"] for low, high in _theta_pairs(medical)],
        ),
        Verdict(
            "5.2",
            "On Medical, candidate bases peak at theta 0.6, sigma 0.15.",
            "no other setting has more, on each stand-in",
            _peaks_at(medical, "candidate_bases", 0.6),
        ),
        Verdict(
            "5.2",
            "On Medical, bases peak at theta 0.348, sigma 0.05.",
            "no other setting has more, on each stand-in",
            _peaks_at(medical, "bases", 0.348),
        ),
        Verdict(
            "5.2",
            "On sparse data, several probes are needed to settle a base.",
            "more candidates than bases, in each run that has a base",
            [cell["candidate_bases"] > cell["bases"] for cell in runs if cell["bases"]],
        ),
        Verdict(
            "5.3",
            "MaxFSFP is the fastest in all cases.",
            f"faster than both rivals, {each_race}",
            [race.ours[TIME] < race.best(TIME) for race in races],
        ),
        Verdict(
            "5.3",
            "Its time grows least as the minimum count falls.",
            f"the smallest rise in seconds {each_ladder}",
            [_grows_least(high, low, TIME) for high, low in ends],
        ),
        Verdict(
            "5.3",
            "Its lead widens as the support falls.",
            f"it ends ahead, and by a larger ratio, {each_ladder}",
            [_lead(low) > max(_lead(high), 1) for high, low in ends],
        ),
        Verdict(
            "5.4",
            "MaxFSFP needs the least memory in all cases.",
            f"a lower peak than both rivals, {each_race}",
            [race.ours[PEAK] < race.best(PEAK) for race in races],
        ),
        Verdict(
            "5.4",
            "The gap in memory is enormous.",
            f"both rivals need {ENORMOUS:g} times as much, {each_race}",
            [race.best(PEAK) >= ENORMOUS * _memory(race.ours) for race in races],
        ),
        Verdict(
            "5.4",
            "PADS and FPMax* need much the same memory.",
            f"within a factor of {SIMILAR:g}, at each count",
            [max(map(_memory, pair)) <= SIMILAR * min(map(_memory, pair)) for pair in rivalries],
        ),
        Verdict(
            "5.4",
            "Its memory grows least as the minimum count falls.",
            f"the smallest rise in MB {each_ladder}",
            [_grows_least(high, low, PEAK) for high, low in ends],
        ),
        Verdict(
            "5.4",
            "It needs more memory as the range from sigma to theta widens.",
            "of two thetas at one sigma, the higher needs more",
            [high[PEAK] > low[PEAK] for low, high in _theta_pairs(runs)],
        ),
    ]


def setting(cell: Cell) -> tuple[str, float]:
    return cell.trial.data.name, support(cell)


def _races(cells: list[Cell]) -> list[Race]:
    """From high counts to low ones. Only those that all three finished can be compared."""
    rivals = grouped((c for c in cells if c.trial.job.algo in RIVALS and not c.failure), setting)
    return [
        Race(cell, rivals[setting(cell)])
        for cell in sorted(fuzzy(cells), key=support, reverse=True)
        if len(rivals.get(setting(cell), ())) == len(RIVALS)
    ]


def _theta_pairs(runs: list[Cell]) -> Iterator[tuple[Cell, Cell]]:
    for group in grouped(runs, setting).values():
        yield from combinations(sorted(group, key=theta), 2)


def _peaks_at(runs: list[Cell], metric: str, at: float) -> list[bool]:
    return [
        0 < cell[metric] == max(other[metric] for other in group)
        for group in grouped(runs, lambda cell: cell.trial.data.name).values()
        for cell in group
        if theta(cell) == at
    ]


def _grows_least(high: Race, low: Race, metric: str) -> bool:
    before = {cell.trial.job.algo: cell[metric] for cell in high.rivals}
    rises = (cell[metric] - before[cell.trial.job.algo] for cell in low.rivals)
    return low.ours[metric] - high.ours[metric] < min(rises)


def _lead(race: Race) -> float:
    return race.best(TIME) / race.ours[TIME]


def _memory(cell: Cell) -> float:
    return max(cell[PEAK], NOISE_MB)
