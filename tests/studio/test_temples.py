import csv
import re
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

import engine
from engine.evaluation.ratings import CRITERIA, RatingBook, rankings
from engine.imaging.formats import encode
from engine.projects.sheet import BANNER
from tests.studio.gestures import saved
from tests.xmp import xmp_of


def stroke(tab, start, end):
    """In shares of the first panel."""
    box = tab.locator("#temples .map").first.bounding_box()
    points = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end)]
    with tab.expect_response(lambda response: response.request.method == "POST"):
        tab.mouse.move(*points[0])
        tab.mouse.down()
        tab.mouse.move(*points[1], steps=4)
        tab.mouse.up()
    expect(tab.locator("#unframe")).to_be_enabled()


def test_build_compare_and_export_a_sheet(tab, tmp_path):
    tab.select_option("#plan", "in-antis")
    expect(tab.locator("#ruin-name")).to_contain_text("in-antis")
    expect(tab.locator("#temples figcaption").nth(4)).to_contain_text("mishSSIM")
    expect(tab.locator("#curves polyline")).to_have_count(4)
    for layout, panels in [("wipe", 2), ("difference", 3)]:
        tab.click(f"[data-layout={layout}]")
        expect(tab.locator("#temples figure")).to_have_count(panels)
    assert b"hypothetical reconstruction" in xmp_of(saved(tab, "#sheet", tmp_path))


def test_an_upload_is_cropped_and_kept_where_brushed(tab, renders, tmp_path):
    path = min(renders.glob("*/*/degree3.png"))
    ruin = np.asarray(Image.open(path))

    def added():
        rebuilt = np.asarray(Image.open(saved(tab, "#temples figcaption button", tmp_path)))
        return (rebuilt != ruin).any(axis=2)

    with tab.expect_file_chooser() as chooser:
        tab.click("#upload-ruin")
    chooser.value.set_files(path)
    expect(tab.locator("#caution")).to_be_visible()
    whole = added()
    assert (whole == (engine.reconstruct(ruin) != ruin).any(axis=2)).all() and whole[:, 96].any()
    tab.click("[data-tool=keep]")
    stroke(tab, (0.5, 0.02), (0.5, 0.98))
    kept = added()
    assert not kept[:, 93:99].any() and (kept[:, :80] == whole[:, :80]).all()
    tab.click("#unframe")
    expect(tab.locator("#unframe")).to_be_disabled()
    tab.click("[data-tool=crop]")
    stroke(tab, (0.02, 0.02), (0.7, 0.98))
    assert not added()[:, 140:].any()


def test_the_sheet_names_a_ruin_that_is_not_in_ascii(tab, picture, tmp_path):
    def banner(name):
        file = {"name": name, "mimeType": "image/png", "buffer": encode(picture)}
        with tab.expect_file_chooser() as chooser:
            tab.click("#upload-ruin")
        chooser.value.set_files(file)
        expect(tab.locator("#ruin-name")).to_have_text(name)
        return np.asarray(Image.open(saved(tab, "#sheet", tmp_path)))[:BANNER]

    assert (banner("Ségeste & <b>.png") != banner("Ποσειδωνία.png")).any()


def test_a_blind_review_is_saved_ranked_and_exported(tab, tmp_path):
    tab.click("#review summary")
    tab.fill("#rater", "=1+1 <i>")
    tab.select_option("#degree", "0")  # which no ruin for review has
    tab.click("#review-new")
    expect(tab.locator("#temples figcaption")).to_have_text(["Ruin", *"ABCD", "Complete temple"])
    for mark, letter in enumerate("ABCD", 2):
        for criterion in CRITERIA:
            tab.select_option(f"[name='{letter} {criterion}']", str(mark))
    tab.fill("textarea[name=D]", '@best,\n"sharp"')
    tab.click("text=Save the ratings")
    expect(tab.locator("#rankings")).to_contain_text("Ratings: 1;")
    with saved(tab, "#ratings-csv", tmp_path).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))[-4:]  # other tests' ratings come first
    assert len({row["model"] for row in rows}) == 4
    assert (rows[3]["rater"], rows[3]["comment"], rows[3]["shadows"]) == (
        "'=1+1 <i>",
        '\'@best,\n"sharp"',
        "5",
    )
    expect(tab.locator("#sheet")).to_be_enabled()
    plan, _, degree = re.match(r"(.*)-(\d+)-degree(\d)", tab.inner_text("#ruin-name")).groups()
    assert (tab.input_value("#plan"), tab.input_value("#degree")) == (plan, degree)
    best = rows[3]["model"].removeprefix("temples-")
    expect(tab.locator("#rankings td").first).to_have_text(f"{best} 5.00")


def test_format_1_ratings_open_whole():
    by_rater, by_metric = rankings(
        RatingBook(Path(__file__).parents[1] / "stored/ratings").ratings()
    )
    assert by_rater == [("second", 4), ("first", 2)]
    assert by_metric == [("first", 60), ("second", 50)]


def test_leaving_the_page_with_strokes_asks_first(tab):
    tab.click("[data-tool=crop]")
    stroke(tab, (0.2, 0.2), (0.8, 0.8))
    with tab.expect_event("dialog") as asked:
        tab.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.accept()
