"""Keys, fingers and the mouse do what was meant, and nothing else."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tests.studio.gestures import drag, marked, marked_wall, on_stage, open_wall, step


def test_a_list_a_keyboard_stroke_and_a_notice_leave_the_next_gesture_alone(page, frieze, tmp_path):
    Image.fromarray(frieze[:, :600].repeat(2, axis=0)[:1000]).save(tmp_path / "tall.png")
    open_wall(page, tmp_path / "tall.png")
    step(page, "fill")
    page.locator("#model").press("s")
    expect(page.locator("[data-tool=brush]")).to_have_attribute("aria-pressed", "true")

    page.locator("#before .map").press("Enter")
    drag(page, (-100, 100), (100, 100))

    page.keyboard.press("s")
    drag(page, (0, -100))
    expect(page.locator("#notice")).to_be_visible()
    notice = page.locator("#notice").bounding_box()
    x, y = (
        np.subtract((notice["x"] + 30, notice["y"] + 12), on_stage(page, 0, 0)).astype(int).tolist()
    )
    page.keyboard.press("l")
    drag(page, (x, y), (x + 80, y), (x + 80, y + 120), (x, y + 120))
    mask = marked(page, tmp_path)
    assert mask[600, 210:390].all() and not mask[500].any()
    assert mask[500 + y + 60, 300 + x + 40]


def test_a_proposal_is_damage_even_while_the_lock_is_chosen(page, picture, tmp_path):
    picture[50:60, 20:140] = 255
    Image.fromarray(picture).save(tmp_path / "wall.png")
    open_wall(page, tmp_path / "wall.png")
    page.click("#lock")
    page.keyboard.press("w")
    drag(page, (0, -5))
    page.click("#add-proposal")
    assert marked(page, tmp_path)[55, 30:130].all()


def test_a_pinch_on_a_temple_zooms_and_paints_nothing(tab, context):
    tab.click("[data-tool=keep]")
    zoom, box = tab.inner_text("#actual"), tab.locator(".map").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    touch = context.new_cdp_session(tab)
    for kind, spread in [("Start", [-20]), ("Start", [-20, 20]), ("Move", [-60, 60]), ("End", [])]:
        fingers = [{"x": x + each, "y": y, "id": n} for n, each in enumerate(spread)]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
        tab.evaluate("new Promise(requestAnimationFrame)")
    expect(tab.locator("#actual")).not_to_have_text(zoom)
    assert tab.is_disabled("#unframe")


def test_a_refused_value_is_explained_in_the_users_language(page, picture, tmp_path):
    marked_wall(page, picture, tmp_path)
    step(page, "review")
    page.fill("#keep input", "  ")
    for language, words in [("en", "spaces alone will not do"), ("es", "no bastan los espacios")]:
        page.select_option("#language", language)
        expect(page.locator("html")).to_have_attribute("lang", language)
        page.press("#keep input", "Enter")
        expect(page.locator("#notice")).to_contain_text(words)
