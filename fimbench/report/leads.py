"""The default algorithm's lead over the best other one, workload by workload."""

from statistics import geometric_mean
from typing import NamedTuple

from matplotlib.figure import Figure

from fimbench.harness.trials import Measure
from fimbench.plugins import DEFAULT
from fimbench.report.cells import Cell, grouped, machines_note
from fimbench.report.sections import Section
from fimbench.report.terminal import duration

TIME, PEAK = "wall_seconds", "peak_memory_mb"
LEAST_SHARE = 0.05  # of a peer's time is left at least, however noisy the subtraction
LEAST_MB = 1.0  # a ratio to next to nothing would mean nothing


class Contest(NamedTuple):
    title: str
    text: str
    metric: str
    ours: Measure
    theirs: Measure
    programs: bool  # whether native programs take part: they keep nothing in memory


_FLOOR = "Peak above the baseline, against the leanest peer; under 1 MB counts as 1 MB."
CONTESTS = [
    Contest(
        "Counting", "Only the number of sets is found.", TIME, Measure.COUNT, Measure.COUNT, True
    ),
    Contest("Results in memory", "", TIME, Measure.MEMORY, Measure.MEMORY, False),
    Contest(
        "With to_pandas()",
        "Our time includes the DataFrame of tuples. The peers' is that of the table before.",
        *(TIME, Measure.PANDAS, Measure.MEMORY, False),
    ),
    Contest("File to file", "Against native programs.", TIME, Measure.FILE, Measure.FILE, True),
    Contest("Memory while counting", _FLOOR, PEAK, Measure.COUNT, Measure.COUNT, False),
    Contest("Memory with the results", _FLOOR, PEAK, Measure.MEMORY, Measure.MEMORY, False),
]


class Lead(NamedTuple):
    ours: Cell
    peer: str = "none finished"
    cost: float | None = None  # the peer's
    ratio: float | None = None


def sections(cells: list[Cell]) -> list[Section]:
    found = {contest: _leads(cells, contest) for contest in CONTESTS}
    ratios = {
        contest.title: known
        for contest, leads in found.items()
        if (known := [lead.ratio for lead in leads if lead.ratio])
    }
    rows = [
        [title, str(len(known)), *(_times(f(known)) for f in (geometric_mean, min, max))]
        for title, known in ratios.items()
    ]
    text = (
        f"The best peer's time or memory over that of algo={DEFAULT}. A peer's conversion of its "
        "input is left out, by taking off its time at a count that nothing reaches. A workload "
        "that no peer finished is listed, but is in no mean."
    )
    names = ["contest", "workloads", "geometric mean", "least", "most"]
    overall = Section.of_rows("Leads", text, names, rows)
    if ratios:
        overall.figures["leads"] = _picture(ratios, cells)
    return [overall, *(_section(contest, leads) for contest, leads in found.items() if leads)]


def _leads(cells: list[Cell], contest: Contest) -> list[Lead]:
    def workload(cell: Cell) -> tuple[str, str, int | None, int | None]:
        trial = cell.trial
        return trial.data.digest, trial.job.task, trial.min_count, trial.job.options.get("threads")

    idle = {_runner(cell): cell[TIME] for cell in cells if _is_idle(cell) and not cell.failure}
    idle.pop(None, None)  # nothing is taken off our own times

    def cost(cell: Cell) -> float:
        if contest.metric == PEAK:
            return max(cell[PEAK], LEAST_MB)
        converting = 0 if contest.ours is Measure.FILE else idle.get(_runner(cell), 0)
        return max(cell[TIME] - converting, LEAST_SHARE * cell[TIME])

    def is_peer(cell: Cell) -> bool:
        algo = cell.trial.job.algo
        eligible = contest.programs if algo == "program" else contest.ours is not Measure.FILE
        return (
            algo != DEFAULT
            and eligible
            and cell.trial.measure is contest.theirs
            and not cell.failure
        )

    peers, leads = grouped(filter(is_peer, cells), workload), []
    for cell in cells:
        if cell.trial.job.algo != DEFAULT or cell.trial.measure != contest.ours or _is_idle(cell):
            continue
        if best := min(peers.get(workload(cell), ()), key=cost, default=None):
            ratio = None if cell.failure else cost(best) / cost(cell)
            leads.append(Lead(cell, best.label, cost(best), ratio))
        elif contest.ours is not Measure.FILE:
            leads.append(Lead(cell))
    return leads


def _is_idle(cell: Cell) -> bool:
    """With nothing to find, a peer's time is that of converting its input."""
    return (cell.trial.min_count or 0) > cell.trial.data.rows


def _runner(cell: Cell) -> tuple[str, str, str] | None:
    job = cell.trial.job
    return (
        None if job.algo == DEFAULT else (cell.trial.data.digest, job.algo, str(job.algo_options))
    )


def _section(contest: Contest, leads: list[Lead]) -> Section:
    def shown(cost: float) -> str:
        return duration(cost) if contest.metric == TIME else f"{cost:,.1f} MB"

    rows = [
        [
            *(ours.trial.data.name, ours.trial.job.task, f"{ours.trial.min_count or 0:,}"),
            "" if ours.failure else f"{int(ours.values('patterns')[0]):,}",
            ours.failure.status if ours.failure else shown(ours[contest.metric]),
            *(peer, shown(cost) if cost else ""),
            _times(ratio) if ratio else "",
        ]
        for ours, peer, cost, ratio in leads
    ]
    if known := [lead.ratio for lead in leads if lead.ratio]:
        rows.append(["geometric mean", *[""] * 6, _times(geometric_mean(known))])
    names = ["data set", "task", "count", "sets", "fimbench", "best peer", "peer", "lead"]
    return Section.of_rows(contest.title, contest.text, names, rows)


def _times(ratio: float) -> str:
    return f"{ratio:,.1f}x"


def _picture(ratios: dict[str, list[float]], cells: list[Cell]) -> Figure:
    figure = Figure((8, 1.5 + 0.5 * len(ratios)), layout="constrained")
    panel = figure.add_subplot(xscale="log", xlabel="the best peer's time or memory over ours")
    for row, known in enumerate(ratios.values()):
        mean = geometric_mean(known)
        panel.plot(known, [row] * len(known), "o", color="tab:blue", alpha=0.35, markersize=5)
        panel.plot(mean, row, "|", color="black", markersize=16, markeredgewidth=2)
        panel.annotate(_times(mean), (mean, row), (4, 6), textcoords="offset points", size=9)
    panel.axvline(1, color="gray", linewidth=1)
    panel.xaxis.set_major_formatter("{x:g}x")
    panel.tick_params(axis="x", which="minor", labelbottom=False)
    panel.set_yticks(range(len(ratios)), list(ratios))
    panel.set_ylim(len(ratios) - 0.5, -0.7)
    panel.spines[["top", "right"]].set_visible(False)
    figure.suptitle("Lead over the best peer: each workload, and the geometric mean")
    records = [record for cell in cells for record in cell.records]
    figure.supxlabel(machines_note(records), fontsize=8, wrap=True)
    return figure
