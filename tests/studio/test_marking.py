import cv2
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.studio.gestures import drag, marked, on_stage, open_wall

# From the middle of the wall, which is that of the stage.
BLUES = (-200, -80), (0, -80), (200, -80)
GREEN, SPECK = (-200, 90), (100, 90)
RIGHT_THIRD = (100, -140), (280, -140), (280, 140), (100, 140)


@pytest.fixture
def wall(page, tmp_path):
    wall = np.random.default_rng(0).normal([150, 90, 60], 3, (300, 600, 3)).astype(np.uint8)
    for x, y in (*BLUES, GREEN, SPECK):
        colour = (40, 170, 90) if (x, y) == GREEN else (110, 90, 210)
        cv2.circle(wall, (300 + x, 150 + y), 9 if (x, y) == SPECK else 28, colour, -1)
    Image.fromarray(wall).save(tmp_path / "spots.png")
    open_wall(page, tmp_path / "spots.png")


def spots_in(mask):
    return [(x, y) for x, y in (*BLUES, GREEN, SPECK) if mask[150 + y, 300 + x]]


def expect_proposed(page, spots, among=(*BLUES, GREEN, SPECK)):
    """On the screen, in the proposal's own tiles, just beside where a dab would be drawn."""
    page.wait_for_function(
        """([all, wanted]) => {
          const tiles = document.querySelectorAll("#before .leaflet-layer.proposal canvas");
          const covers = ([x, y]) => [...tiles].some((tile) => {
            const { left, top } = tile.getBoundingClientRect();
            return tile.getContext("2d").getImageData(x + 6 - left, y - top, 1, 1).data[3] > 0;
          });
          return JSON.stringify(all.filter(covers)) === JSON.stringify(wanted);
        }""",
        arg=[[on_stage(page, *each) for each in some] for some in (among, spots)],
    )


def test_dabs_teach_a_proposal_which_survives_a_reload(page, wall, tmp_path):
    page.click("[data-tool=dab-damage]")
    drag(page, BLUES[0])
    expect_proposed(page, [*BLUES, SPECK])
    page.locator("#smallest").fill("30")
    expect_proposed(page, BLUES)
    page.keyboard.down("Alt")
    drag(page, BLUES[2])
    page.keyboard.up("Alt")
    expect_proposed(page, BLUES[:1], among=BLUES[::2])  # the middle one could be either
    page.reload()
    page.click("#actual")
    expect_proposed(page, BLUES[:1], among=BLUES[::2])
    expect(page.locator("#smallest")).to_have_value("30")
    page.click("#undo")
    expect_proposed(page, BLUES)
    page.click("[data-tool=find-within]")
    drag(page, *RIGHT_THIRD)
    expect_proposed(page, BLUES[2:])
    page.click("#add-proposal")
    expect(page.locator("#proposal")).to_be_hidden()
    assert spots_in(marked(page, tmp_path)) == [BLUES[2]]
    page.click("#forget-dabs")
    expect(page.locator("#forget-dabs")).to_be_hidden()


def test_clicks_take_and_drop_and_the_lasso_subtracts(page, wall, tmp_path):
    page.click("[data-tool=pick]")
    for spot in (*BLUES, GREEN):
        drag(page, spot)
    page.click("[data-tool=drop]")
    drag(page, BLUES[1])
    page.click("[data-tool=lasso]")
    page.check("#subtract")
    drag(page, *RIGHT_THIRD)
    mask = marked(page, tmp_path)
    assert spots_in(mask) == [BLUES[0], GREEN] and 4900 < mask.sum() < 6100
    page.click("[data-tool=drop]")
    drag(page, SPECK)
    expect(page.locator("#notice")).to_contain_text("nothing to drop")
