"""Choosing, limiting and cloning a loss's paint, in a browser."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.studio.gestures import download, drag, open_wall
from tests.xmp import xmp_of


@pytest.fixture
def wall(page, frieze, tmp_path):
    """A motif that repeats every 200 px, with a wide loss marked in the middle."""
    wall = np.tile(frieze[200:400, 100:300], (2, 3, 1))
    Image.fromarray(wall).save(tmp_path / "repeats.png")
    open_wall(page, tmp_path / "repeats.png")
    page.keyboard.press("l")
    drag(page, (-35, -135), (35, -135), (35, -65), (-35, -65))
    return wall


def restored(page, folder):
    return np.asarray(Image.open(download(page, "restored", folder)))


def test_a_click_shows_the_source_and_steps_through_the_choices(page, wall, tmp_path):
    choice, steers = page.locator("#choice"), page.locator("#steers li")
    page.keyboard.press("p")
    drag(page, (0, -100))
    expect(choice).to_contain_text("Automatic (1/")
    expect(page.locator("#after path.source").last).to_be_visible()
    expect(page.locator("#loss")).to_contain_text("Rebuilt by analogy")
    automatic = restored(page, tmp_path)
    for key, name, count in [
        (".", "Candidate 1", 1),
        (",", "Automatic", 0),
        (",", "Quiet fill", 1),
    ]:
        page.keyboard.press(key)
        expect(choice).to_contain_text(name)
        expect(steers).to_have_count(count)
    expect(page.locator("#after path.source")).to_have_count(0)
    expect(page.locator("#idle-steers")).to_be_hidden()
    assert (restored(page, tmp_path) != automatic).any()
    page.click("#undo")
    expect(choice).to_contain_text("Automatic")
    page.keyboard.press("s")
    drag(page, (0, -100), (3, 100))  # not quite any candidate
    expect(choice).to_contain_text("Your own source")

    page.keyboard.press("a")
    drag(page, (0, -100))
    expect(page.locator("#saved")).to_have_text("Saved")
    page.reload()
    page.wait_for_selector(".leaflet-tile-loaded")
    page.click("#actual")
    page.keyboard.press("p")
    drag(page, (0, -100))
    expect(page.get_by_text("Reopen this fill to change it.")).to_be_visible()
    expect(page.locator("#next-choice")).to_be_disabled()
    expect(page.locator("#after path.source").last).to_be_visible()


def test_sampling_limits_cloning_and_the_legend(page, wall, tmp_path):
    page.keyboard.press("b")
    drag(page, (-250, -150), (-200, -150))  # narrow enough for its rim to fill it
    page.keyboard.press("n")
    drag(page, (-290, 5), (290, 5), (290, 195), (-290, 195))
    page.select_option("#sampling-rule", "never")
    page.select_option("#sampling-scope", "loss")
    drag(page, (-290, 5), (-100, 5), (-100, 195))
    expect(page.locator("#notice")).to_contain_text("Now click the loss")
    drag(page, (0, -100))
    expect(page.locator("#steers span")).to_contain_text(
        ["Only from here, for the whole wall", "Never from here, for one loss"]
    )
    page.click("[data-tool=clone]")
    drag(page, (-150, 50))
    drag(page, (200, 150))
    expect(page.locator("#notice")).to_contain_text("only inside marked losses")
    for y in (-100, -80):
        drag(page, (0, y), (60, y))
    expect(page.locator("#steers")).to_contain_text("Clone strokes: 2")
    page.keyboard.press("u")
    expect(page.locator("#key .legend span")).to_contain_text(
        ["Continued from the rim", "Rebuilt by analogy", "Cloned by hand"]
    )
    expect(page.locator("#after path.source").last).to_be_visible()
    path = download(page, "restored", tmp_path)
    picture = np.asarray(Image.open(path))
    assert b"sampling limits, cloning" in xmp_of(path)
    assert (picture[[100, 120], 300:330] == wall[[250, 270], 150:180]).all()
    assert (picture[:, 337:] == wall[:, 337:]).all()
    page.locator("#steers button").last.click()
    expect(page.locator("#key")).not_to_contain_text("Cloned by hand")
