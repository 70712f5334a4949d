"""The screen shows what a download holds, or says that it is out of date."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect

import engine
from studio.web.responses.problems import CancelledError, refusal
from tests.studio.gestures import (
    Held,
    comes_to_show,
    download,
    drag,
    marked,
    marked_wall,
    open_wall,
    restore,
    step,
    upload,
)


def downloaded(page, folder):
    return np.asarray(Image.open(download(page, "restored", folder)))


def test_a_download_outlasts_the_next_export(page, picture, tmp_path):
    marked_wall(page, picture, tmp_path)
    # The browser's own fetching of a link cannot be held up, so the links are followed here, late.
    page.evaluate("""() => {
      window.links = [];
      HTMLAnchorElement.prototype.click = function () { links.push(this.href) };
    }""")
    for count, kind in enumerate(["restored", "mask"], 1):
        page.click(f"[data-export={kind}]")
        page.wait_for_function(f"links.length == {count}")
    for link in page.evaluate("links"):
        assert page.request.get(link).body().startswith(b"\x89PNG")


def test_a_model_chosen_during_the_first_fill_is_the_one_shown(page, picture, tmp_path):
    marked_wall(page, picture, tmp_path)
    step(page, "fill")
    held = Held(page, "**/fill?*")
    page.click("#restore")
    held.wait()
    page.select_option("#model", "telea")
    expect(page.locator("#model-section")).to_contain_text("Telea 2004")
    held.release()
    expect(page.locator("#after .caption")).to_have_text("Restored")
    expect(page.locator("#score")).to_be_visible()
    mask = marked(page, tmp_path)
    comes_to_show(page, "#after", engine.restore(picture, mask, model="telea"))
    comes_to_show(page, "#after", downloaded(page, tmp_path))


def test_cancelling_erasing_and_undoing_never_leave_a_stale_picture_unnamed(
    page, picture, tmp_path
):
    caption, score = page.locator("#after .caption"), page.locator("#score")
    marked_wall(page, picture, tmp_path)
    restore(page)
    expect(score).to_be_visible()
    first = downloaded(page, tmp_path)
    page.click("#undo")
    comes_to_show(page, "#after", picture)
    page.click("#redo")
    comes_to_show(page, "#after", first)

    step(page, "fill")
    held = Held(page, "**/fill?*")
    page.select_option("#model", "telea")
    with page.expect_request("**/cancellation?*"):
        page.click("#cancel")
    cancelled = refusal(CancelledError())
    held.routes.pop().fulfill(status=cancelled.status_code, body=cancelled.body)
    held.release()
    expect(caption).to_have_text("Out of date")
    expect(score).to_have_count(0)
    page.click("#status button:has-text('Restore')")
    expect(caption).to_have_text("Restored")

    page.keyboard.press("e")
    drag(page, (25, -30), (25, 30))
    expect(caption).to_have_text("Out of date")
    expect(page.locator("#status")).to_contain_text("lacks your latest changes")
    comes_to_show(page, "#after", downloaded(page, tmp_path))
    expect(caption).to_have_text("Restored")


def test_a_download_with_nothing_filled_asks_first(page, picture, tmp_path):
    Image.fromarray(picture).save(tmp_path / "wall.png")
    open_wall(page, tmp_path / "wall.png")
    exports = Held(page, "**/exports/*")
    page.click("[data-export=restored]")
    expect(page.locator("#question")).to_contain_text("Nothing is filled")
    assert not exports.routes
    exports.release()
    with page.expect_download():
        page.click("text=Download it anyway")


def test_a_discarded_proposal_and_a_recorded_class_leave_the_fill_current(page, picture, tmp_path):
    picture[20:30, 20:140] = 255
    marked_wall(page, picture, tmp_path)
    restore(page)
    first = downloaded(page, tmp_path)
    page.click("[data-view=marks]")
    page.select_option("#class", label="fading (recorded only)")
    drag(page, (-40, 30), (40, 30))
    page.keyboard.press("w")
    drag(page, (0, -35))
    page.click("#proposal button:has-text('Discard')")
    expect(page.locator("#score")).to_be_visible()
    expect(page.locator("#after .caption")).to_have_text("Restored")
    assert (downloaded(page, tmp_path) == first).all()


def test_a_fill_that_outlasts_its_wall_says_nothing_of_the_next(page, picture, tmp_path):
    marked_wall(page, picture, tmp_path)
    Image.fromarray(picture[::-1]).save(tmp_path / "next.png")
    held = Held(page, "**/fill?*")
    page.click("#restore")
    held.wait()
    page.click("[data-export=restored]")
    page.click("#open")
    upload(page, "wall", tmp_path / "next.png")
    expect(page.locator("#name")).to_have_text("next.png")
    expect(page.locator("#after .caption")).to_have_text("Not restored yet")
    with page.expect_download() as started:
        held.release()
    assert started.value.suggested_filename == "wall-restored.png"
    expect(page.locator("#notice")).to_be_hidden()
    expect(page.locator("#stage")).to_have_attribute("data-shows", "marks")


def test_a_double_click_acts_once_and_a_download_shows_its_picture(page, picture, tmp_path):
    marked_wall(page, picture, tmp_path)
    posted = []
    page.on("request", lambda request: posted.append(f"{request.url} {request.post_data}"))
    step(page, "review")
    page.fill("#keep input", "first")
    page.dblclick("#keep button")
    with page.expect_download():
        page.dblclick("[data-export=restored]")
    expect(page.locator("#stage")).to_have_attribute("data-shows", "restored")
    expect(page.locator("#score")).to_be_visible()
    assert [sum(part in each for each in posted) for part in ('"keep"', "/exports/")] == [1, 1]
