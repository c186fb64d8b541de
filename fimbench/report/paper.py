"""The MaxFSFP paper's Table 3 and Figures 2 to 4, redrawn from our measurements."""

from matplotlib.figure import Figure

from fimbench.report import claims
from fimbench.report.cells import Cell, grouped
from fimbench.report.curves import curves, panels
from fimbench.report.sections import Section

# Zhang et al. (2018), Table 3: rows, items, mean and greatest row length, by what stands for it.
TABLE_3 = {
    "chess": ("Chess", 3196, 76, 37, 37),
    "mushroom": ("Mushroom", 8124, 120, 23, 23),
    "pumsb": ("Pumsb", 49046, 2113, 74, 74),
    "connect": ("Connect", 67577, 150, 43, 43),
    "accidents": ("Accidents", 2125, 268, 34, 45),
    "pumsb_star": ("Pumsb_star", 49046, 2088, 50, 63),
    "T10I4D100K": ("T10I4D100K", 100000, 1000, 10, 29),
    "T40I10D100K": ("T40I10D100K", 100000, 943, 39, 77),
    "discharges": ("Medical", 6341, 698, 6, 24),
    "medical": ("Medical", 6341, 698, 6, 24),
}
STAND_INS = "The paper's Medical set is no longer published: medical and discharges stand in."


def sections(cells: list[Cell]) -> list[Section]:
    found = [_claims(cells), _table_3(cells)]
    if runs := claims.fuzzy(cells):
        found.append(Section("Figure 2: bases", figures={"figure2-bases": _bases(runs)}))
    contested = {claims.setting(cell) for cell in cells if cell.trial.job.algo in claims.RIVALS}
    if raced := [cell for cell in cells if claims.setting(cell) in contested]:
        text = (
            "PADS and FPMax* find maximal sets at the count that is MaxFSFP's sigma. That is "
            "another question, so each point shows how many patterns were found."
        )
        figures = {
            "figure3-runtime": curves(raced, claims.TIME, "Figure 3: runtime", STAND_INS),
            "figure4-memory": curves(raced, claims.PEAK, "Figure 4: memory", STAND_INS),
        }
        found.append(Section("Figures 3 and 4: runtime and memory", text, figures=figures))
    return found


def _claims(cells: list[Cell]) -> Section:
    rows = [
        [
            found.section,
            found.claim,
            found.word,
            f"{sum(found.cases)} of {len(found.cases)}",
            found.test,
        ]
        for found in claims.verdicts(cells)
    ]
    text = f"A claim holds if it is true in every case, and partly if in some. {STAND_INS}"
    names = ["section", "claim", "verdict", "cases", "how it was tested"]
    return Section.of_rows("The paper's claims", text, names, rows)


def _table_3(cells: list[Cell]) -> Section:
    rows = []
    for data in {cell.trial.data.name: cell.trial.data for cell in cells}.values():
        ours = data.rows, data.items, round(data.mean_length), data.max_length
        name, *theirs = TABLE_3.get(data.name.partition("-")[0], ("",))
        numbers = [f"{number:,}" for number in ours]
        for at, number in enumerate(theirs):
            numbers[at] += "" if number == ours[at] else f" ({number:,})"
        rows.append([data.name, str(name), *numbers, data.about])
    names = ["data set", "in the paper", "rows", "items", "mean length", "longest", "what it is"]
    text = "The paper's number is in brackets where it differs."
    return Section.of_rows("Table 3: the data sets", text, names, rows)


def _bases(runs: list[Cell]) -> Figure:
    groups = list(grouped(runs, lambda cell: cell.trial.data.name).values())
    note = f"Bases depend on theta and not on sigma. {STAND_INS}"
    figure, axes = panels("Figure 2: candidate bases and bases", groups, note)
    for panel, group in zip(axes, groups, strict=True):
        by_theta = dict(sorted({claims.theta(cell): cell for cell in group}.items()))
        for metric, style, up in (("candidate_bases", "o-", 5), ("bases", "s:", -11)):
            values = [cell[metric] for cell in by_theta.values()]
            panel.plot(list(map(str, by_theta)), values, style, label=metric.replace("_", " "))
            for place, value in enumerate(values):
                panel.annotate(
                    f"{value:,.0f}", (place, value), (3, up), textcoords="offset points", size=7
                )
        panel.set_yscale("symlog", linthresh=1)
        panel.set(xlabel="theta", ylabel="number", ylim=(-0.6, 3 * panel.get_ylim()[1]))
        panel.yaxis.set_major_formatter("{x:,.0f}")
        panel.margins(x=0.12)
        panel.legend(fontsize=7)
    return figure
