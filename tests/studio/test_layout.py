"""What is in sight, at each width and in each language."""

from itertools import product

import numpy as np
from PIL import Image, ImageColor
from playwright.sync_api import expect

from engine.projects.overlays import REVIEW_COLOURS
from tests.studio.gestures import (
    Held,
    drag,
    drawn,
    marked_wall,
    on_stage,
    open_wall,
    restore,
    step,
    wait_until,
)

SIZES = [(1440, 900), (1024, 768), (390, 844)]
# Of the elements that match, those that are covered, squeezed, or too small for their text.
HARD_TO_SEE = """selector => [...document.querySelectorAll(selector)].filter((each) => {
  each.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = each.getBoundingClientRect();
  const isOnTop = each.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  const excess = Math.max(each.scrollWidth - width, each.scrollHeight - height);
  return !isOnTop || width < 20 || x + width > innerWidth || excess > 2;
}).map((each) => each.outerHTML)"""


def everywhere(page, languages=("en", "es", "zh")):
    for language, (width, height) in product(languages, SIZES):
        if page.get_attribute("html", "lang") != language:
            page.select_option("#language", language)
            expect(page.locator("html")).to_have_attribute("lang", language)
        page.set_viewport_size({"width": width, "height": height})
        yield language, width


def test_the_proposal_the_title_the_class_and_the_lock_are_in_sight(page, picture, tmp_path):
    picture[50:60, 20:140] = 255
    Image.fromarray(picture).save(tmp_path / "north-wall-second-register.png")
    open_wall(page, tmp_path / "north-wall-second-register.png")
    page.keyboard.press("w")
    drag(page, (0, -5))
    expect(page.locator("#proposal")).to_be_visible()
    colours = np.unique(drawn(page, "#before", layer=2)[52:58, 30:130].reshape(-1, 4), axis=0)
    assert len(colours) == 2  # which no class has
    needed = "#name, #saved, #class, #lock, #status, #status button, header button, .steps button"
    for place in everywhere(page):
        assert page.evaluate(HARD_TO_SEE, needed) == [], place


def test_captions_hold_their_scores_and_zoom_survives_the_temples_views(tab):
    tab.click("#actual")
    for layout in ("wipe", "difference", "grid"):
        tab.click(f"[data-layout={layout}]")
        expect(tab.locator("#actual")).to_have_text("100%")
    for place in everywhere(tab, ["es"]):
        assert tab.evaluate(HARD_TO_SEE, "figcaption, #ruin-name") == [], place


def test_the_model_grid_reopens_while_it_runs_and_keeps_its_zoom(page, picture, tmp_path):
    marked_wall(page, picture, tmp_path)
    step(page, "fill")
    held = Held(page, "**/model-runs?*")
    page.click("#compare")
    held.wait()
    page.keyboard.press("Escape")
    page.click("#compare")
    expect(page.locator("#comparison .leaflet-tile-loaded")).to_have_count(1)
    page.click("#grid-actual")
    held.release()
    page.check("#show-difference")
    expect(page.locator("#comparison figure")).to_have_count(5)
    expect(page.locator("#run-comparison")).to_be_visible()
    expect(page.locator("#comparison .leaflet-tile-loaded")).to_have_count(6)
    expect(page.locator("#grid-actual")).to_have_text("100%")
    for place in everywhere(page, ["en"]):
        assert page.evaluate(HARD_TO_SEE, "#comparison figcaption") == [], place


def test_each_pane_is_fitted_until_the_user_zooms(page, frieze, tmp_path):
    marked_wall(page, frieze[:300, :512], tmp_path)
    for view in ("side", "restored", "wipe"):
        page.click(f"[data-view={view}]")
        expect(page.locator("#actual")).to_have_text("100%")
    page.click("#fit")
    page.click("[data-view=side]")
    for pane in ("#before", "#after"):
        frame, tile = (page.locator(each).first.bounding_box() for each in (pane, f"{pane} canvas"))
        assert frame["x"] < tile["x"] and 0.9 < tile["width"] / frame["width"] < 1


def test_marks_show_as_outlines_and_a_loss_shows_its_finish(page, picture, tmp_path):
    marked_wall(page, picture, tmp_path)
    restore(page)
    page.click("[data-view=marks]")
    page.locator("#marks-opacity").fill("0.3")
    expect(page.locator("#before .leaflet-layer").last).to_have_css("opacity", "0.3")
    assert drawn(page, "#before", layer=1)[60, 80, 3] == 255
    page.check("#outlines")
    opacity = drawn(page, "#before", layer=1)[:, 80, 3]
    assert opacity[52] == 255 and opacity[60] == 0
    step(page, "fill")
    page.click("[data-tool=finish]")
    page.select_option("#loss-finish", "neutral")
    drag(page, (0, 0))
    expect(page.locator("#before .tag")).to_have_text("neutral")
    page.click("#own-finishes button")
    expect(page.locator(".tag")).to_have_count(0)


def test_the_wipe_opens_across_the_fill_and_a_verdict_shows_on_the_wall(page, picture, tmp_path):
    Image.fromarray(picture).save(tmp_path / "wall.png")
    open_wall(page, tmp_path / "wall.png")
    drag(page, (-60, 0), (-20, 0))
    restore(page)
    expect(page.locator("#score")).to_be_visible()
    handle = page.locator(".wipe").bounding_box()
    assert abs(handle["x"] + handle["width"] / 2 - on_stage(page, -40, 0)[0]) < 3
    step(page, "review")
    accept = page.locator("[data-tool=accept]")
    accept.click()
    place = accept.bounding_box()
    expect(page.locator("#stage")).to_have_attribute("data-shows", "restored")
    outlines = drawn(page, "#after", layer=1)[:, 40, 3]
    assert outlines[52] == 255 and outlines[60] == 0
    drag(page, (-40, 0))
    green = ImageColor.getrgb(REVIEW_COLOURS["accepted"])
    wait_until(page, lambda: (drawn(page, "#after", layer=1)[..., :3] == green).all(axis=2).any())
    assert accept.bounding_box() == place


def test_on_a_phone_the_wall_stays_in_sight_of_the_panels_tools(page, picture, tmp_path):
    marked_wall(page, picture, tmp_path)
    page.set_viewport_size({"width": 390, "height": 700})
    step(page, "fill")
    page.click("[data-tool=finish]")
    page.locator("footer").scroll_into_view_if_needed()
    expect(page.locator("#stage")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate(HARD_TO_SEE, "#loss-finish, #lock, #status button") == []


def test_the_controls_for_finding_stay_put_as_tools_are_chosen(page, tmp_path, picture):
    Image.fromarray(picture).save(tmp_path / "wall.png")
    open_wall(page, tmp_path / "wall.png")
    step(page, "mark")
    controls = [page.get_by_role("button", name="This is damage"), page.locator("#smallest")]
    before = [each.bounding_box() for each in controls]
    page.get_by_role("button", name="This is paint").click()
    page.mouse.click(*on_stage(page, 0, 0))
    expect(page.locator("#forget-dabs")).to_be_visible()
    assert [each.bounding_box() for each in controls] == before
