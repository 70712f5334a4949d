"""The features in Chromium, from the gesture to the last tile drawn. Memory is the server's."""

import shutil
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.breadth.inputs import Inputs
from benchmarks.cases import MODELS
from benchmarks.processes import Cost, peak_gigabytes, serving
from engine.murals.finishing.finish_names import FINISHES

STROKES = 5


class Visit:
    """One page of the studio, with the cost of each gesture made on it."""

    def __init__(self, page: Page, server: int) -> None:
        self.page, self.server = page, server
        self.costs: dict[str, Cost] = {}

    def wait(self) -> Cost:
        """The cost of the last gesture, once the page has settled."""
        return Cost(self.page.evaluate("stopwatch()")["seconds"], peak_gigabytes(self.server))

    def click(self, selector: str) -> Cost:
        """The cost of a click."""
        self.page.locator(selector).first.click()
        return self.wait()

    def choose(self, selector: str, value: str) -> Cost:
        """The cost of choosing from a list."""
        self.page.select_option(selector, value)
        return self.wait()

    def upload(self, selector: str, path: Path) -> Cost:
        """The cost of uploading a file."""
        with self.page.expect_file_chooser() as chooser:
            self.page.click(selector)
        chooser.value.set_files(path)
        return self.wait()

    def strokes(self) -> Cost:
        """The median of live strokes, 120 px long, at 100% in the middle of the wall."""
        self.click("#actual")
        self.page.click("[data-step=fill]")
        self.click("#live")
        box, mouse, costs = self.page.locator("#stage").bounding_box(), self.page.mouse, []
        assert box
        for number in range(STROKES):
            x, y = box["x"] + box["width"] / 2 + 150 * number - 350, box["y"] + box["height"] / 2
            mouse.move(x, y - 200)
            mouse.down()
            mouse.move(x + 40, y - 87, steps=8)
            mouse.up()
            costs.append(self.wait())
        self.click("#live")
        self.click("#fit")
        return sorted(costs)[STROKES // 2]

    def murals(self, inputs: Inputs) -> None:
        """Go through the murals tab."""
        page, costs = self.page, self.costs
        page.click("#open")
        self.wait()  # for the thumbnails
        costs["open"] = self.upload("[data-upload=wall]", inputs.wall)
        costs["tiles"] = self.click("#actual")
        costs["stroke"] = self.strokes()
        self.click("#clear")
        page.click("[data-step=mark]")
        costs["mask"] = self.upload("[data-upload=mask]", inputs.mask)
        first, *others = reversed(MODELS)  # the default last, for what follows
        page.click("[data-step=fill]")
        self.choose("#model", first)
        costs[first] = self.click("#restore")
        costs |= {model: self.choose("#model", model) for model in others}
        costs["blind trial"] = self.wait()._replace(seconds=page.evaluate("stopwatch()")["trial"])
        costs |= {finish: self.choose("#finish", finish) for finish in FINISHES[1:]}
        self.choose("#finish", FINISHES[0])
        costs["export"] = self.click("[data-export=restored]")
        page.click("[data-step=record]")
        costs["report"] = self.click("[data-export=report]")
        costs["stroke among other marks"] = self.strokes()
        page.click("[data-step=mark]")
        costs["detect"] = self.click("#detect")

    def temples(self, inputs: Inputs) -> None:
        """Go through the temples tab."""
        self.click("[data-tab=temples]")
        self.costs["render"] = self.click("#another")
        self.costs["reconstruct"] = self.upload("#upload-ruin", inputs.ruin)


def costs(inputs: Inputs) -> dict[str, Cost]:
    """Each feature's cost in the browser."""
    with serving() as (url, server), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.add_init_script(path=Path(__file__).with_name("stopwatch.js"))
        page.goto(url)
        page.wait_for_selector(".leaflet-tile-loaded")
        visit = Visit(page, server)
        visit.murals(inputs)
        visit.temples(inputs)
        if page.is_visible("#notice"):
            raise RuntimeError(page.inner_text("#notice"))
    return visit.costs
