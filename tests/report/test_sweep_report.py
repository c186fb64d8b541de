import shutil
from dataclasses import replace

import pytest

from fimbench.harness.answers import Answer
from fimbench.harness.job import Job
from fimbench.harness.machine import this_machine
from fimbench.harness.meter import Usage
from fimbench.harness.records import Record, Status
from fimbench.harness.study import Study
from fimbench.harness.trials import DataCard, Measure, Trial
from fimbench.report import claims, leads
from fimbench.report.cells import cells_of, text_table
from fimbench.report.curves import curves
from fimbench.report.sweep_report import write_report

NAME = "=<img src=x>$a^$.csv"


def record(algo, count, seconds, mb=1, measure="memory", repeat=1, **own):
    task = "fuzzy" if algo == "maxfsfp" else "maximal"
    job = Job(NAME, task, algo, {}, {"min_count": count}, own)
    data = DataCard(NAME, "a file", "digest", 100, 9, 3.0, 5)
    trial = Trial(job, data, "code", measure=Measure(measure), repeat=repeat)
    facts = {"bases": 2, "candidate_bases": 5} if task == "fuzzy" else {}
    usage = Usage(seconds, seconds, exact_peak=int(mb * 1e6))
    return Record(trial, this_machine(), usage=usage, answer=Answer(7, [0, 7], "same", facts))


def failed(algo, count, status):
    return Record.failed(record(algo, count, 0).trial, this_machine(), status, "over 1 s")


def test_the_table_has_the_median_and_half_the_range():
    records = [record("a", 5, seconds, repeat=at) for at, seconds in enumerate([2, 9, 1])]
    table = text_table(cells_of([*records, record("b", 5, 1), failed("c", 5, Status.TIMEOUT)]))
    assert table["time"] == ["2.0 s", "1.0 s", ""]
    assert table["spread"] == ["±200%", "", ""]
    assert table["status"] == ["ok, agreed", "ok, agreed", "timeout: over 1 s"]


def test_a_figure_marks_failures_and_says_when_machines_differ():
    elsewhere = replace(record("a", 2, 3), machine=replace(this_machine(), cores=999))
    cells = cells_of([record("a", 5, 1), elsewhere, failed("b", 5, Status.TIMEOUT)])
    figure = curves(cells, "wall_seconds", "Time")
    assert "MACHINES DIFFER" in figure.get_supxlabel()
    assert "$T$" in [line.get_marker() for line in figure.axes[0].lines]
    assert "DIFFER" not in curves(cells[:1], "wall_seconds", "Time").get_supxlabel()


def test_a_lead_is_over_the_best_peer_less_its_conversion():
    records = [
        *(record(algo, 5, seconds) for algo, seconds in [("auto", 1), ("p", 3), ("q", 4)]),
        *(record(algo, 2, seconds) for algo, seconds in [("auto", 1), ("p", 20), ("q", 10)]),
        record("q", 1000, 2, measure="count"),
        record("auto", 1, 1),
        failed("p", 1, Status.TIMEOUT),
    ]
    tables = {section.title: section.table for section in leads.sections(cells_of(records))}
    assert tables["Results in memory"]["best peer"] == ["q", "q", "none finished", ""]
    assert tables["Results in memory"]["lead"] == ["2.0x", "8.0x", "", "4.0x"]


@pytest.mark.parametrize(
    ("times", "word"), [((1, 1), "holds"), ((1, 3), "partly"), ((3, 3), "does not hold")]
)
def test_a_claim_follows_the_measurements(times, word):
    records = [record(algo, count, 2) for algo in claims.RIVALS for count in (9, 3)]
    records += [
        record("maxfsfp", 9, times[0], theta=0.5),
        record("maxfsfp", 3, times[1], theta=0.5),
    ]
    words = {found.claim: found.word for found in claims.verdicts(cells_of(records))}
    assert words["MaxFSFP is the fastest in all cases."] == word
    assert words["PADS and FPMax* need much the same memory."] == "holds"
    assert words["The gap in memory is enormous."] == "does not hold"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    records = [record("program", 5, 1, path="/home/me/lcm"), failed("b", 5, Status.CRASHED)]
    write_report(Study("name", NAME, [], []), records, folder)
    return folder


def test_a_report_names_no_path_or_host_and_holds_no_formula(report):
    for name in "trials.csv", "report.md":
        assert "lcm" in (text := (report / name).read_text(encoding="utf-8"))
        assert "/home/me" not in text
        assert f" {this_machine().host} " not in text
    assert (report / "trials.csv").read_text().splitlines()[1].startswith("'=")


def test_the_page_stands_alone_in_a_browser(report):
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with api.sync_playwright() as playwright:
        page, asked = playwright.chromium.launch(executable_path=chromium).new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(address := (report / "report.html").as_uri())
        assert page.inner_text("h1") == NAME
        assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True, True]
        assert "crashed: over 1 s" in page.inner_text("tbody")
        assert [url for url in asked if not url.startswith("data:")] == [address]
