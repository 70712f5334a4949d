import shutil

import numpy as np
import pytest
from PIL import Image

import engine
from tests.studio.firefox import eventually, firefox

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
RESTORED_PIXEL = """[...document.querySelector("#after .leaflet-tile-loaded")
    .getContext("2d").getImageData(80, 60, 1, 1).data]"""


@pytest.mark.skipif(not PROGRAM, reason="needs Firefox on PATH")
def test_open_brush_restore_and_download_in_firefox(server, picture, tmp_path):
    picture[56:64, 45:115] = 255
    Image.fromarray(picture).save(tmp_path / "fox.png")

    def download(kind):
        browser.click(f"[data-export={kind}]")
        path = tmp_path / f"fox-{kind}.png"
        eventually(lambda: path.exists() and path.stat().st_size)
        return np.asarray(Image.open(path))

    with firefox(PROGRAM, tmp_path / "profile", tmp_path) as browser:
        browser.call("Navigate", url=server.url)
        browser.click("#open")
        browser.click("[data-upload=wall]")
        browser.call("ElementSendKeys", id=browser.find("#file"), text=str(tmp_path / "fox.png"))
        browser.find("#name[title='fox.png']")
        browser.click("#actual")
        browser.drag("#stage", (-40, 0), (40, 0))
        browser.click("#restore")
        browser.find("#score")
        browser.find("#after .leaflet-tile-loaded")
        restored, mask = download("restored"), download("mask") > 0
        assert browser.evaluate(RESTORED_PIXEL) == [*restored[60, 80], 255]
    assert mask[56:64, 45:115].all() and not mask[:45].any()
    assert (restored == engine.restore(picture, mask)).all()
