import csv

import numpy as np
import pyvips
from PIL import Image
from playwright.sync_api import expect

import engine
from engine.projects.archive import write_archive
from engine.projects.edits import Action, Configure, Settings
from engine.projects.project import Project
from tests.studio.gestures import download, drag, marked, on_stage, open_wall, step, upload, visit


def test_brush_restore_and_download(page, frieze, tmp_path):
    wall = frieze[:400, :600]
    Image.fromarray(wall).save(tmp_path / "<b>壁画 #1.png")
    visit(page)
    page.click("#open")
    upload(page, "wall", tmp_path / "<b>壁画 #1.png")
    expect(page.locator("#name")).to_have_text("<b>壁画 #1.png")
    page.click("#actual")
    drag(page, (-100, 0), (100, 0))
    drag(page, (0, 100), (50, 100))
    page.keyboard.press("Control+z")
    page.keyboard.press("e")
    drag(page, (0, -30), (0, 30))
    page.keyboard.press("l")
    drag(page, (-200, -150), (-160, -150), (-160, -110), (-200, -110))
    page.keyboard.down("Space")
    drag(page, (0, 100), (40, 100))  # pans, and marks nothing
    page.keyboard.up("Space")
    page.click("#restore")
    page.click("#score")
    expect(page.locator("#assessment")).to_contain_text("Estimate, from blind trials")

    mask = marked(page, tmp_path)
    assert mask[195:205, 205:288].all() and mask[53:87, 103:137].all()
    assert not mask[:, 295:305].any() and not mask[215:].any()
    restored = np.asarray(Image.open(download(page, "restored", tmp_path)))
    assert (restored[~mask] == wall[~mask]).all()
    assert (restored == engine.restore(wall, mask)).all()


def test_live_strokes_reach_the_screen_and_a_proposal_stays_on_it(page, picture, tmp_path):
    picture[50:60, 20:140] = 255
    Image.fromarray(picture).save(tmp_path / "live.png")
    open_wall(page, tmp_path / "live.png")
    restored_pixel = (
        "document.querySelector('#after canvas')?.getContext('2d').getImageData(80, 55, 1, 1).data"
    )
    step(page, "fill")
    page.check("#live")
    page.wait_for_function(f"{restored_pixel}?.[2] == 255")
    drag(page, (-65, -5), (65, -5))
    page.wait_for_function(f"{restored_pixel}[2] < 230")
    page.click("#undo")
    page.wait_for_function(f"{restored_pixel}[2] == 255")
    page.keyboard.press("w")
    page.mouse.click(*on_stage(page, 0, -5))
    expect(page.locator("#proposal")).to_be_visible()
    page.click("#restore")
    page.click("[data-view=restored]")
    expect(page.locator("#after .caption")).to_have_text("Not restored yet")
    expect(page.locator("#after .leaflet-layer")).to_have_count(2)


def test_touch_and_keyboard_draw_too(page, frieze, tmp_path):
    Image.fromarray(frieze[:400, :600]).save(tmp_path / "wall.png")
    open_wall(page, tmp_path / "wall.png")
    page.touchscreen.tap(*on_stage(page, -200, 100))
    page.locator("#before .map").focus()
    for key in ("Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
        page.wait_for_timeout(500)
    mask = marked(page, tmp_path)
    assert mask[300, 100] and mask[200, 300:324].all()


def test_an_inverted_mask_and_a_bad_file_are_explained(page, picture, mask, tmp_path):
    Image.fromarray(picture).save(tmp_path / "wall.png")
    Image.fromarray(~mask).save(tmp_path / "black.png")
    (tmp_path / "notes.png").write_text("no picture")
    open_wall(page, tmp_path / "wall.png")
    upload(page, "mask", tmp_path / "black.png")
    page.click("text=Invert it")
    expect(page.locator("#undo")).to_be_enabled()
    assert (marked(page, tmp_path) == mask).all()
    page.select_option("#language", "es")
    expect(page.locator("#restore")).to_have_text("Restaurar")
    expect(page.locator("#name")).to_have_text("wall.png")
    upload(page, "mask", tmp_path / "notes.png")
    expect(page.locator("#notice")).to_contain_text("notes.png no es una imagen")


def test_a_large_wall_survives_a_killed_server(page, server, frieze, tmp_path):
    image = pyvips.Image.new_from_array(frieze.astype(np.uint16) * 257, interpretation="rgb16")
    image.replicate(5, 5).tiffsave(str(tmp_path / "large.tif"))
    open_wall(page, tmp_path / "large.tif")
    step(page, "record")
    page.fill("#scale", "100")
    step(page, "mark")
    page.click("#classes summary")
    page.get_by_role("radio", name="crack", exact=True).check()
    drag(page, (-200, -50), (200, -30))
    page.select_option("#class", "class-flaking")
    drag(page, (0, 100), (30, 120))
    page.click("#restore")
    expect(page.locator("#stage")).to_have_attribute("data-shows", "wipe")
    before = download(page, "restored", tmp_path).rename(tmp_path / "before.tif")

    server.kill()
    drag(page, (-150, 200))  # waits in the page
    expect(page.locator("#saved")).to_contain_text("Not saved yet")
    server.start()
    expect(page.locator("#saved")).to_have_text("Saved")
    page.reload()
    expect(page.locator("#name")).to_have_text("large.tif")
    expect(page.locator("#status")).to_contain_text("out of date")  # for the dab that waited
    assert marked(page, tmp_path)[2200, 2850]
    page.click("#undo")
    expect(page.locator("#score")).to_be_visible()

    after = download(page, "restored", tmp_path)
    assert after.read_bytes() == before.read_bytes()
    assert pyvips.Image.new_from_file(str(after)).format == "ushort"
    with download(page, "csv", tmp_path).open(encoding="utf-8-sig") as file:
        areas = {
            row["class"]: float(row["cm2"]) for row in csv.DictReader(file) if row["pixels"] != "0"
        }
    assert areas.keys() == {"crack", "flaking"}
    assert 0.62 < areas["crack"] < 0.7  # 400 px by 16, with round ends


def test_a_second_tab_loses_nothing_of_the_first(page, context, server, picture, tmp_path):
    Image.fromarray(picture).save(tmp_path / "shared.png")
    open_wall(page, tmp_path / "shared.png")
    other = context.new_page()
    other.goto(server.url)
    expect(other.locator("#name")).to_have_text("shared.png")
    for tab, text in [(page, "first"), (other, "second")]:
        step(tab, "record")
        tab.fill("#notes", text)
        expect(tab.locator("#saved")).to_have_text("Saved")
        step(tab, "fill")
    page.select_option("#model", "telea")
    expect(page.locator("#undo")).to_be_enabled()
    other.select_option("#finish", "neutral")
    expect(other.locator("#model")).to_have_value("telea")
    step(page, "record")
    expect(page.locator("#notes")).to_have_value("first\nsecond")


def test_a_project_that_cannot_be_filled_says_why_on_opening(page, picture, tmp_path):
    Image.fromarray(picture).save(tmp_path / "theirs.png")
    project = Project.create(tmp_path / "project", tmp_path / "theirs.png")
    project.apply(Configure(settings=Settings(model="theirs")), Action(kind="restore"))
    write_archive(project, tmp_path / "theirs.intonaco")
    visit(page)
    page.click("#open")
    upload(page, "wall", tmp_path / "theirs.intonaco")
    expect(page.locator("#notice")).to_contain_text("no model named theirs")
    step(page, "fill")
    page.select_option("#model", "telea")
    page.click("#restore")
    expect(page.locator("#notice")).to_contain_text("nothing to fill")
