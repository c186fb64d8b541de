"""How quick the page is with 100,000 rules: to write, and in Chromium to open, search and sort."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright
from timing import seconds

import fimbench

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
QUIET += ["--disable-gpu", "--disable-quic", "--no-first-run"]


def main() -> None:
    rules = fimbench.rules(fimbench.dataset("retail"), min_count=20)[:100_000]
    with TemporaryDirectory() as folder, sync_playwright() as driver:
        rules.write(path := Path(folder, "rules.html"))
        page = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET
        ).new_page()
        steps = {
            "write": lambda: rules.write(path),
            "open": lambda: page.goto(path.as_uri()),
            "sort": lambda: page.click("th >> text=lift"),
            "search": lambda: page.fill("#search", "39 lift>2"),
        }
        print(f"{len(rules):,} rules, {path.stat().st_size / 1e6:.1f} MB\n")
        print("| step | seconds |\n|---|--:|")
        for name, step in steps.items():
            print(f"| {name} | {seconds(step):.2g} |", flush=True)


if __name__ == "__main__":
    main()
