"""A dab against a live stroke's fill, in Chromium, from the release to the last tile drawn.

They take turns on one picture, fitted to the screen and at 100%. The studio works out the rest of
the wall afterwards, and that is timed apart.
"""

import shutil
from pathlib import Path
from statistics import median

import numpy as np
import typer
from playwright.sync_api import Page, sync_playwright

from benchmarks.processes import peak_gigabytes, serving
from studio.cli.console import print_table

# A gesture's trace stays on the wall until the tiles show what it did.
STOPWATCH = """
addEventListener("pointerup", () => {
  const [started, traces] = [performance.now(), [...document.querySelectorAll("#stage .map path")]];
  window.shown = new Promise((resolve) => {
    const watcher = new MutationObserver(() => {
      if (traces.some((each) => each.isConnected)) return;
      watcher.disconnect();
      resolve((performance.now() - started) / 1000);
    });
    watcher.observe(document.body, { childList: true, subtree: true });
  });
}, true);
"""


def gesture(page: Page, start: tuple[float, float], length: int) -> float:
    """Draw a line of `length` px, and return the seconds until its effect shows."""
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + 0.33 * length, start[1] + 0.94 * length, steps=8)
    page.mouse.up()
    return float(page.evaluate("shown"))


def dab(page: Page, start: tuple[float, float]) -> tuple[float, float]:
    """The seconds until the view shows a dab, and until the whole wall has followed."""
    with page.expect_response("**/finding*", timeout=0) as rest:
        seconds = gesture(page, start, 0)
    rest.value.finished()
    return seconds, seconds + rest.value.request.timing["responseEnd"] / 1000


def opened(page: Page, url: str, picture: Path) -> Page:
    """The page, with a new project of the picture."""
    page.add_init_script(STOPWATCH)
    page.goto(url)
    page.click("#open")
    with page.expect_file_chooser() as chooser:
        page.click("[data-upload=wall]")
    chooser.value.set_files(picture)
    page.locator("#name", has_text=picture.name).wait_for(timeout=0)
    page.wait_for_selector(".leaflet-tile-loaded", timeout=0)
    return page


def main(picture: Path, turns: int = 10) -> None:
    """Print the median seconds of each, and those of the first dab, which surveys the wall."""
    rows = [["View", "Live stroke", "Dab", "Ratio", "All the wall", "First dab", "All the wall"]]
    with serving() as (url, server), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        pages = (browser.new_page(viewport={"width": 1400, "height": 1000}) for _ in range(2))
        stroking, dabbing = (opened(page, url, picture) for page in pages)
        stroking.click("[data-step=fill]")
        stroking.click("#live")
        places = iter(np.random.default_rng(0).uniform((350, 250), (750, 600), (4 * turns + 4, 2)))
        for view in ("fit", "actual"):
            strokes, dabs = [], []
            for page in (stroking, dabbing):
                page.click(f"#{view}")
                page.wait_for_load_state("networkidle")
            for turn in range(turns + 1):
                strokes.append(gesture(stroking, tuple(next(places)), 120))
                stroking.wait_for_timeout(1500)  # for the scores that follow a fill
                dabbing.keyboard.press("ty"[turn % 2])
                dabs.append(dab(dabbing, tuple(next(places))))
                dabbing.wait_for_timeout(500)
            stroke, (seen, whole) = median(strokes[1:]), np.median(dabs[1:], axis=0)
            figures = stroke, seen, seen / stroke, whole, *dabs[0]
            rows.append([view, *(f"{each:.3f}" for each in figures)])
        print_table(rows)
        print(f"The server's peak: {peak_gigabytes(server):.1f} GB")


if __name__ == "__main__":
    typer.run(main)
