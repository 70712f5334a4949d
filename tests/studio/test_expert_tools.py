import numpy as np
from PIL import Image
from playwright.sync_api import expect

import engine
from engine.imaging.outlines import Stroke
from engine.imaging.rects import Rect
from tests.studio.gestures import download, drag, marked, open_wall, step
from tests.xmp import xmp_of


def test_propose_erase_accept_and_trace(page, tmp_path):
    wall = engine.paint_example("lotus-frieze").damaged[:400, :600]
    Image.fromarray(wall).save(tmp_path / "wall.png")
    open_wall(page, tmp_path / "wall.png")
    page.click("#detect")
    expect(page.locator("#proposal")).to_be_visible()
    assert not marked(page, tmp_path).any()
    page.locator("#sensitivity").fill("0.8")
    page.click("[data-tool=eraser]")
    drag(page, (-290, 0), (290, 0))
    page.click("#add-proposal")
    expect(page.locator("#proposal")).to_be_hidden()
    erased = Stroke(((10, 200), (590, 200)), 8).read(Rect(0, 0, 600, 400))
    mask, proposed = marked(page, tmp_path), engine.detect(wall, 0.8, sound=erased)
    assert (mask == proposed).all() and mask.any() and not mask[195:205, 20:580].any()
    page.click("[data-tool=crack]")
    drag(page, (-100, 0), (100, 0))
    assert marked(page, tmp_path)[185:215, 205:395].any(axis=0).all()


def test_guide_source_and_recolour(page, frieze, tmp_path):
    wall = frieze[:400, :600]
    Image.fromarray(wall).save(tmp_path / "steered.png")
    open_wall(page, tmp_path / "steered.png")
    for y in (-100, 50):
        drag(page, (-200, y), (-100, y))
    page.keyboard.press("i")
    drag(page, (-150, -130), (-150, -70))
    expect(page.locator("#guide-colour")).to_have_value("#" + wall[70, 150].tobytes().hex())
    page.keyboard.press("s")
    drag(page, (-150, 150), (100, 50))
    expect(page.locator("#notice")).to_contain_text("inside a marked loss")
    drag(page, (-150, 50), (100, 50))
    expect(page.locator("#stage")).to_have_attribute("data-shows", "wipe")
    page.keyboard.press("f")
    drag(page, (100, 100), (200, 100), (200, 180))
    drag(page, (100, -180), (200, -180), (200, -100))
    expect(page.locator("#steers li")).to_have_count(3)
    restored = download(page, "restored", tmp_path)
    assert b"guide lines, source area, recolouring" in xmp_of(restored)
    assert (np.asarray(Image.open(restored))[310:320, 470:490] != wall[310:320, 470:490]).any()
    page.locator("#steers button").last.click()
    expect(page.locator("#steers li")).to_have_count(2)


def test_models_are_compared_with_linked_zoom(page, frieze, tmp_path):
    Image.fromarray(frieze[:300, :300]).save(tmp_path / "compared.png")
    open_wall(page, tmp_path / "compared.png")
    drag(page, (-60, 0), (60, 20))
    step(page, "fill")
    page.click("#compare")
    expect(page.locator("#comparison figure")).to_have_count(4)
    page.check("#show-difference")
    expect(page.locator("#comparison figure .leaflet-tile-loaded")).to_have_count(6)
    expect(page.locator("#comparison figcaption").nth(2)).to_contain_text("dunhuang-reluUseΔE")
    tiles = [page.locator("#comparison figure").nth(n).locator("canvas").first for n in (0, 3)]
    width = tiles[0].bounding_box()["width"]
    page.locator("#comparison .map").first.press("Equal")
    assert abs(tiles[0].bounding_box()["width"] - tiles[1].bounding_box()["width"]) < 1
    assert tiles[1].bounding_box()["width"] > 1.2 * width
    page.get_by_role("button", name="Use").nth(1).click()
    expect(page.locator("#model")).to_have_value("dunhuang-relu")


def test_recall_asks_and_keeps_locks_and_verdicts(page, frieze, tmp_path):
    wall = frieze[:400, :600]
    Image.fromarray(wall).save(tmp_path / "recalled.png")
    open_wall(page, tmp_path / "recalled.png")
    for y in (-100, 0, 100):
        drag(page, (-100, y), (100, y))
    step(page, "review")
    page.fill("#keep input", "early")
    page.press("#keep input", "Enter")
    step(page, "fill")
    page.select_option("#model", "telea")
    drag(page, (200, 150))
    page.click("#lock")
    drag(page, (-100, 100), (100, 100))
    before = np.asarray(Image.open(download(page, "restored", tmp_path)))
    step(page, "review")
    for tool, y in [("accept", -100), ("revert", 0)]:
        page.click(f"[data-tool={tool}]")
        drag(page, (0, y))
    page.get_by_role("button", name="Recall").click()
    page.get_by_role("button", name="Drop them").click()
    step(page, "fill")
    expect(page.locator("#model")).to_have_value("swift")
    after = np.asarray(Image.open(download(page, "restored", tmp_path)))
    assert (after[:150] == before[:150]).all() and (after[:150] != wall[:150]).any()
    assert (after[150:] == wall[150:]).all()
