"""The page outlives what the server forgets."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from engine.evaluation.ratings import CRITERIA, RatingBook
from tests.studio.gestures import (
    comes_to_show,
    download,
    drag,
    marked_wall,
    restore,
    step,
    visit,
    wait_until,
)


def fill_in_a_review(tab, rater):
    """Returns the first tile of each panel, by its letter."""
    tab.click("#review summary")
    tab.fill("#rater", rater)
    tab.click("#review-this")
    for mark, letter in enumerate("ABCD", 1):
        for criterion in CRITERIA:
            tab.locator(f"[name='{letter} {criterion}']").select_option(str(mark), force=True)
    return pictures(tab, "ABCD")


def pictures(tab, titles):
    figures = (tab.locator(f"figure:has(b:text-is('{each}'))") for each in titles)
    tiles = (each.locator(".leaflet-tile-loaded") for each in figures)
    return [tile.evaluate("canvas => canvas.toDataURL()") for tile in tiles]


def saves_the_review(tab, server, rater, rated):
    """Each mark must go to the model whose picture was rated."""
    tab.click("text=Save the ratings")
    expect(tab.locator("#sheet")).to_be_enabled()
    (rating,) = (r for r in RatingBook(server.home / "ratings").ratings() if r.rater == rater)
    assert [panel.marks["detail"] for panel in rating.panels] == [1, 2, 3, 4]
    models = [panel.model.removeprefix("temples-") for panel in rating.panels]
    wait_until(tab, lambda: pictures(tab, models) == rated)


def test_an_alternative_and_a_review_survive_a_second_tab_and_a_restart(
    page, context, server, picture, tmp_path
):
    marked_wall(page, picture, tmp_path)
    restore(page)
    alternative = np.asarray(Image.open(download(page, "restored", tmp_path)))
    step(page, "review")
    page.fill("#keep input", "early")
    page.press("#keep input", "Enter")
    page.click("#clear")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#before .caption")).to_have_text("early")
    comes_to_show(page, "#before", alternative)

    def look_again():
        for view in ("marks", "side"):  # which fetches the tiles anew
            page.click(f"[data-view={view}]")
        comes_to_show(page, "#before", alternative)
        expect(page.locator("#before .caption")).to_have_text("early")

    second = context.new_page()
    second.goto(server.url)
    expect(second.locator("#name")).to_have_text("wall.png")
    look_again()
    second.click("[data-tab=temples]")
    rated = fill_in_a_review(second, "Before a restart")

    server.kill()
    server.start()
    look_again()
    saves_the_review(second, server, "Before a restart", rated)


def test_a_review_of_an_upload_survives_four_other_ruins(tab, server, renders):
    path = min(renders.glob("*/*/degree3.png"))
    with tab.expect_file_chooser() as chooser:
        tab.click("#upload-ruin")
    chooser.value.set_files(path)
    expect(tab.locator("#caution")).to_be_visible()
    rated = fill_in_a_review(tab, "Beside another tab")
    for _ in range(4):
        server.visitor().post("/temples/uploaded?name=a.png", content=path.read_bytes())
    saves_the_review(tab, server, "Beside another tab", rated)


def test_the_language_changes_with_the_ruin_and_its_crop_in_place(tab):
    tab.select_option("#degree", "3")
    expect(tab.locator("#ruin-name")).to_contain_text("degree3")
    tab.click("[data-tool=crop]")
    drag(tab, (-60, -330), (60, -150))
    expect(tab.locator("figure .map path")).to_have_count(6)
    tab.select_option("#language", "zh")
    expect(tab.locator("#another")).not_to_have_text("Another temple")
    expect(tab.locator("#ruin-name")).to_contain_text("degree3")
    expect(tab.locator("#unframe")).to_be_enabled()
    expect(tab.locator("figure .map path")).to_have_count(6)


def test_the_temples_tab_recovers_from_a_failed_start(page):
    for pattern in ("**/temples?", "**/temples/built?"):
        page.route(pattern, lambda route: route.abort(), times=1)
    visit(page, "temples")
    page.click("#retry")
    expect(page.locator("#builder")).to_be_visible()
    page.click("#retry")
    expect(page.locator("figure .leaflet-tile-loaded")).to_have_count(6)
