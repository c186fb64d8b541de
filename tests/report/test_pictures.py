import subprocess
import sys
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from support import rows

import fimbench
from fimbench.report.pictures import KINDS
from fimbench.report.pictures.canvas import phrase, shorten

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
FORMULA = r"$\nonsense$"
AWKWARD = [FORMULA, *(f"Question {at} " + "that goes on " * 20 + "=Yes" for at in range(5))]


def awkward(noun):
    ticks = np.random.default_rng(0).random((300, len(AWKWARD))) < 0.6
    ticks[:, 0] = ticks[:, 1] & ticks[:, 2] | ticks[:, 3] & ticks[:, 4]
    data = fimbench.read([np.array(AWKWARD)[row].tolist() for row in ticks])
    table = pd.DataFrame(ticks, columns=AWKWARD)
    return {
        "rows": lambda: data,
        "itemsets": lambda: fimbench.mine(data, 0.1),
        "rules": lambda: fimbench.rules(data, 0.1),
        "factors": lambda: fimbench.factors(table, AWKWARD[1]),
        "patterns": lambda: fimbench.mine(data, algo="maxfsfp", theta=0.5, sigma=0.02),
    }[noun]()


def labels(figure):
    """The texts that are ours or the user's, as drawn. Numbers on axes are matplotlib's."""
    FigureCanvasAgg(figure).draw()
    texts = (text for text in figure.findobj(Text) if text.get_visible())
    return [text for text in texts if any(map(str.isalpha, text.get_text()))]


@pytest.mark.parametrize(
    ("noun", "kind"),
    [(n, kind) for n in KINDS for kind in KINDS[n] if kind not in ("scatter", "lengths", "totals")],
)
def test_awkward_labels_stay_text_inside_the_picture_and_apart(noun, kind):
    thing = awkward(noun)
    figure = thing.plot() if noun == "rows" else thing.plot(kind)
    texts = labels(figure)
    assert any(FORMULA in text.get_text() for text in texts)
    boxes = [Text.get_window_extent(text) for text in texts]
    assert all(figure.bbox.padded(1).contains(*point) for box in boxes for point in box.corners())
    assert not any(a.padded(-1).overlaps(b.padded(-1)) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("noun", ["itemsets", "rules", "factors", "patterns"])
def test_no_result_and_a_single_one(noun):
    result = awkward(noun)
    for kind in KINDS[noun]:
        assert [text.get_text() for text in labels(result[:0].plot(kind))] == [f"No {noun}"]
        assert len(labels(result[:1].plot(kind))) > 1


def test_bars_are_the_shares_of_the_rows():
    (axes,) = fimbench.read(rows("xy*2, x, z")).plot().axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["x", "y", "z"]
    assert [bar.get_width() for bar in axes.patches] == [0.75, 0.5, 0.25]


def test_the_forest_shows_each_risk_and_interval():
    found = fimbench.factors(fimbench.dataset("sleep"), "sleep_trouble=Yes", top=5)
    axes = found.plot().axes[0]
    table = found.to_pandas()
    assert axes.lines[0].get_xdata().tolist() == table.relative_risk.tolist()
    ends = [segment[:, 0].tolist() for segment in axes.collections[0].get_segments()]
    assert ends == table[["risk_low", "risk_high"]].to_numpy().tolist()


def test_the_matrix_puts_each_rule_in_its_cell():
    rules = fimbench.rules(rows("xy*3, xz, yzw*2, w"), min_count=1, max_len=2)
    axes = rules.plot("matrix").axes[0]
    across, down = ([t.get_text() for t in a.get_ticklabels()] for a in (axes.xaxis, axes.yaxis))
    (dots,) = axes.collections
    cells = [((down[int(y)],), (across[int(x)],)) for x, y in dots.get_offsets()]
    sides = zip(rules.antecedents, rules.consequents, strict=True)
    assert dict(zip(cells, dots.get_array(), strict=True)) == dict(
        zip(sides, rules.column("lift"), strict=True)
    )


def test_a_scatter_of_many_rules_is_thinned_and_keeps_the_highest_lift():
    ticks = np.random.default_rng(0).random((500, 11)) < 0.8
    rules = fimbench.rules([np.flatnonzero(row).tolist() for row in ticks], min_count=1)
    (dots,) = rules.plot().axes[0].collections
    assert len(rules) > 100_000 > 10 * len(dots.get_offsets())
    assert dots.get_array().max() == rules.column("lift").max()


def test_a_long_label_keeps_its_answer():
    assert shorten("How " + "very " * 30 + "often?=Never", 30) == "How very very very ver…?=Never"
    assert phrase(["a" * 30] * 9).splitlines()[-1] == "+ … (9 in all)"


def test_an_unknown_kind():
    with pytest.raises(fimbench.FimbenchError, match="scatter, matrix, graph"):
        awkward("rules").plot("pie")


def test_a_notebook_shows_it_without_pyplot():
    script = (
        "import sys, fimbench; png = fimbench.read([[1]]).plot()._repr_png_();"
        "print(png[1:4].decode(), 'matplotlib.pyplot' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "PNG False\n"
