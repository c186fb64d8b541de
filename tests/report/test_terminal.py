import pytest

from fimbench.report.terminal import show_table

TABLE = {
    "factor": ["takes antidepressants=Yes, feels anxious=Daily, walking difficulty=Yes"],
    "count": ["1,602"],
    "relative_risk": ["2.93"],
    "time": ["1.82 ms"],
    "in_target": [""],
}


@pytest.mark.parametrize("width", [10, 50, 80, 200])
def test_a_table_wraps_between_words_only(width, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", str(width))
    show_table(TABLE)
    shown = capsys.readouterr().out
    words = {*TABLE["factor"][0].split(), "count", "relative", "risk", "1,602", "2.93"}
    assert words <= set(shown.split())
    assert "1.82 ms" in shown
    assert "target" not in shown
    assert max(map(len, shown.splitlines())) <= max(width, 50)
