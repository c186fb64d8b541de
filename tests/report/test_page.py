import shutil

import numpy as np
import pandas as pd
import pytest
from support import rows

import fimbench

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
MARKUP = ["</script><script>document.title='run'</script>", "<b>bold</b>", "=1+1", "<!--", "&amp;"]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a result's page. Afterwards: there was no error, and no request but for the file."""
    page, path, requests, errors = browser.new_page(), tmp_path / "result.html", set(), []
    page.on("request", lambda request: requests.add(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))

    def show(result):
        result.write(path)
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert (requests, errors) == ({path.as_uri()}, [])


def cells(page, column):
    return page.locator(f"tbody td:nth-child({column})").all_text_contents()


def matches(page, text):
    page.fill("#search", text)
    return page.text_content("#status").split(" of ")[-1]


def test_search_sort_and_turn_the_pages_of_100000_rules(show):
    ticks = np.random.default_rng(0).random((500, 11)) < 0.8
    names = np.array([f"Item {letter}" for letter in "abcdefghijk"])
    rules = fimbench.rules([names[row].tolist() for row in ticks], min_count=1)
    page, table = show(rules), rules.to_pandas()
    assert page.title() == f"{len(rules):,} rules" == "173,052 rules"
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
    page.click("#next")
    assert page.text_content("#status") == "26 to 50 of 173,052"
    page.click("th >> text=count")
    assert cells(page, 3) == list(map(str, table["count"].nlargest(25)))
    page.click("th >> text=count")
    assert cells(page, 3) == list(map(str, table["count"].nsmallest(25)))
    page.click("th >> text=antecedent")
    assert set(cells(page, 1)) == {"Item a"}
    before, after = (table[side].map("".join) for side in ("antecedent", "consequent"))
    assert matches(page, '"ITEM c"') == f"{(before + after).str.contains('Item c').sum():,}"
    wanted = after.str.contains("Item k") & (table.confidence >= 0.8)
    assert matches(page, 'consequent:"item k" confidence>=80%') == f"{wanted.sum():,}"
    assert matches(page, "nothing") == "No rows"


def test_labels_stay_text(show):
    page = show(fimbench.mine([MARKUP], min_count=1, max_len=1))
    assert sorted(cells(page, 1)) == sorted(MARKUP)
    assert page.title() == "5 itemsets"
    assert matches(page, "=1+1") == "1"


def test_factors_with_their_notes_and_an_infinite_risk(show):
    table = pd.DataFrame({"a": ["y", "n"] * 20, MARKUP[1]: ["y", "n"] * 20})
    page = show(fimbench.factors(table, MARKUP[1]))
    assert page.text_content(".note").startswith("<b>bold</b> in 20 of 40 rows")
    assert page.locator("tbody td").all_text_contents()[:7] == ["a=y", "20", "1", "0", "∞", "", "∞"]


def test_an_order_that_the_user_chose_is_kept(show):
    rules = fimbench.rules(rows("xy*9, xz*3, yzw*2, w, x*4"), min_count=1).sort("confidence")
    assert cells(show(rules), 1) == list(map("".join, rules.antecedents))


def test_an_empty_result(show):
    page = show(fimbench.mine(rows("x, y"), 1.0))
    assert page.locator("th").all_text_contents() == ["itemset", "count", "support"]
    assert page.text_content("#status") == "No rows"


def test_the_notebook_table_is_short_and_escaped():
    html = fimbench.mine([MARKUP], min_count=1)._repr_html_()
    assert (html.count("<tr>"), "and 21 more" in html) == (11, True)
    assert "&lt;" in html
    assert not any(label in html for label in (MARKUP[0], MARKUP[1], MARKUP[3]))
