"""What the studio promises of locks, verdicts and the record, through its own routes."""

import io
import secrets

import numpy as np
import pytest
from PIL import Image, ImageEnhance

import engine
from engine.murals.finishing.finish_names import FINISHES
from tests.xmp import xmp_of

LOSS, FADING = "class-paint-loss", "class-fading"
FIRST, SECOND, THIRD = (40, 40), (110, 40), (40, 90)
RECOLOURING = {
    "kind": "recolour",
    "area": {"points": [(20, 20), (135, 20), (135, 60), (20, 60)]},
    "sample": {"points": [(90, 80), (150, 80), (150, 115), (90, 115)]},
}


def png(pixels):
    Image.fromarray(pixels).save(file := io.BytesIO(), "png")
    return file.getvalue()


def near(point, reach=6):
    return np.s_[point[1] - reach : point[1] + reach, point[0] - reach : point[0] + reach]


class User:
    def __init__(self, client, wall, folder):
        self.client, self.wall, self.folder = client, wall, folder
        self.path = (
            "/projects/" + client.post("/projects?name=a.png", content=png(wall)).json()["id"]
        )
        self.send("configure", model="telea")

    def request(self, kind, **fields):
        body = {"id": secrets.token_hex(8), "command": {"kind": kind, **fields}}
        return self.client.post(f"{self.path}/commands", json=body)

    def send(self, kind, **fields):
        return self.request(kind, **fields).raise_for_status().json()

    def brush(self, *points, layer=LOSS, radius=10, kind="brush"):
        self.send(kind, points=points, radius=radius, layer=layer)

    def click(self, kind, point, **fields):
        self.restore()
        self.send(kind, point=point, reach=1, **fields)

    def restore(self):
        self.send("restore")
        self.client.post(f"{self.path}/fill").raise_for_status()

    def export(self, kind):
        name = self.client.post(f"{self.path}/exports/{kind}").json()["name"]
        path = self.folder / name
        path.write_bytes(self.client.get(f"{self.path}/download", params={"name": name}).content)
        return path

    def picture(self, kind="restored"):
        return np.asarray(Image.open(self.export(kind)))

    def record(self):
        return xmp_of(self.export("restored")).decode(), self.export("report").read_text("utf-8")

    def extent(self, layer):
        return self.client.get(f"{self.path}/extents").json()[layer]["percent"]


@pytest.fixture
def user(client, picture, tmp_path):
    for point in (FIRST, SECOND, THIRD):
        picture[near(point)] = 240
    return User(client, picture, tmp_path)


def test_recall_keeps_locks_verdicts_and_the_map(user):
    for point in (FIRST, SECOND, THIRD):
        user.brush(point)
    user.send("keep", name="early")
    user.send("configure", model="patch")
    user.brush(THIRD, layer="locked")
    user.click("accept", FIRST)
    user.click("revert", SECOND)
    user.brush((120, 100), layer=FADING)
    before, mapped = user.picture(), user.extent(FADING)
    assert user.send("recall", name="early")["settings"]["model"] == "telea"
    assert (user.picture() == before).all()
    assert user.extent(FADING) == mapped > 0


@pytest.mark.parametrize("deed", ["recording", "proposal", "erasing"])
def test_an_acceptance_outlasts_what_does_not_mark_it_for_filling(user, deed):
    user.brush(FIRST)
    user.click("accept", FIRST)
    accepted = user.picture()[near(FIRST)]
    user.send("configure", model="patch")
    if deed == "recording":
        user.send("lasso", points=[(10, 10), (70, 10), (70, 70), (10, 70)], layer=FADING)
    elif deed == "proposal":
        assert user.send("propose", like=FIRST, sensitivity=0.5)["proposal"]
        user.send("accept-proposal", layer=LOSS)
    else:
        user.send("change-class", id=LOSS, visible=False)
        user.brush(FIRST, kind="eraser")
    assert (user.picture()[near(FIRST)] == accepted).all()


def test_an_accepted_copy_stays_on_record_when_its_source_is_withdrawn(user):
    source = {"kind": "source", "loss": FIRST, "paint": (100, 90)}
    user.brush(FIRST)
    user.send("steer", steer=source)
    user.click("accept", FIRST)
    assert not user.send("withdraw", steer=source)["steers"]
    xmp, report = user.record()
    assert "source area" in xmp and "copied from the paint at 100, 90" in report


def test_a_reopened_fill_leaves_the_record(user):
    user.send("configure", model="swift")
    user.brush(FIRST)
    user.click("accept", FIRST)
    user.send("configure", model="telea")
    user.click("reopen", FIRST)
    xmp, report = user.record()
    assert 'Model="telea"' in xmp and "Trained" not in xmp and "<td>swift" not in report


def test_a_recolouring_under_a_lock_is_not_on_record(user):
    user.brush(THIRD)
    user.send("steer", steer=RECOLOURING)
    user.brush((20, 40), (135, 40), layer="locked", radius=32)
    xmp, report = user.record()
    assert "recolouring" not in xmp and "Recoloured areas" not in report


def test_a_removed_class_has_no_reverted_pixels(user):
    user.brush(FIRST, layer="class-crack")
    user.brush(SECOND)
    user.click("revert", FIRST)
    user.send("remove-class", id="class-crack")
    assert "<td>Reverted" not in user.record()[1]


def test_a_finish_goes_with_its_loss(user):
    user.brush(FIRST)
    mimetic = user.picture()
    user.click("finish", FIRST, finish="neutral")
    user.brush(FIRST, kind="eraser", radius=15)
    user.brush(FIRST)
    assert (user.picture() == mimetic).all()


def test_an_extended_loss_has_one_finish(user):
    user.brush(FIRST)
    user.click("finish", FIRST, finish="neutral")
    user.brush(FIRST, SECOND)
    assert len(np.unique(user.picture()[user.picture("mask") > 0], axis=0)) == 1


def test_recolouring_spares_a_reverted_loss(user):
    user.brush(FIRST)
    user.click("revert", FIRST)
    user.send("steer", steer=RECOLOURING)
    assert (user.picture()[near(FIRST)] == user.wall[near(FIRST)]).all()
    assert not user.picture("recoloured")[near(FIRST)].any()


@pytest.mark.parametrize("finish", ["mimetic", "tratteggio"])
def test_an_accepted_fill_keeps_its_finish_and_colour(user, finish):
    user.send("configure", finish=finish)
    user.brush(FIRST)
    user.click("accept", FIRST)
    accepted = user.picture()[near(FIRST)]
    user.send("configure", finish="neutral")
    user.send("steer", steer=RECOLOURING)
    assert (user.picture()[near(FIRST)] == accepted).all()
    assert f'Finish="{finish}"' in user.record()[0]


@pytest.mark.parametrize(
    ("model", "finish"), [("swift", "mimetic"), *(("telea", finish) for finish in FINISHES)]
)
def test_the_downloaded_mask_gives_the_same_fill_where_a_lock_crosses_a_loss(user, model, finish):
    user.send("configure", model=model, finish=finish)
    user.brush(FIRST, SECOND)
    user.brush((40, 10), (40, 70), layer="locked", radius=3)
    original, mask = user.folder / "wall.png", user.export("mask")
    original.write_bytes(png(user.wall))
    path, _ = engine.restore_file(original, mask, model=model, finish=finish)
    assert (np.asarray(Image.open(path)) == user.picture()).all()


@pytest.mark.parametrize("change", ["brighter", "darker", "gamma", "warmer", "jpeg", "sharper"])
def test_a_retoned_copy_of_the_damaged_picture_is_no_reference(user, frieze, change):
    def assessed(reference):
        user.client.post(f"{user.path}/companions/reference?name=r.png", content=png(reference))
        return user.client.get(f"{user.path}/assessment").json()

    brighter = ImageEnhance.Brightness(Image.fromarray(user.wall)).enhance(1.25)
    brighter.save(compressed := io.BytesIO(), "jpeg")
    copy = {
        "brighter": brighter,
        "jpeg": Image.open(compressed),
        "sharper": ImageEnhance.Sharpness(brighter).enhance(2.5),
        "darker": user.wall * 0.7,
        "gamma": 255 * (user.wall / 255) ** 0.6,
        "warmer": user.wall * [1, 0.9, 0.75],
    }[change]
    user.brush(FIRST)
    user.restore()
    refused = assessed(np.asarray(copy, np.uint8))
    assert refused["referenceRefused"] and not refused["truth"]
    assert assessed((frieze[200:320, 100:260] * 0.9).astype(np.uint8))["truth"]


def test_accepting_a_reverted_loss_says_why_it_cannot(user):
    user.brush(FIRST)
    user.click("revert", FIRST)
    user.restore()
    assert "reverted or locked" in user.request("accept", point=FIRST).json()["detail"]
