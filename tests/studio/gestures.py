"""What a person does on the page."""

import base64
import io
import time
from urllib.parse import urljoin

import httpx
import numpy as np
from PIL import Image
from playwright.sync_api import expect

from studio.web.app import PREFIX


def upload(page, kind, path):
    with page.expect_file_chooser() as chooser:
        page.click(f"[data-upload={kind}]")
    chooser.value.set_files(path)


def visit(page, tab="murals"):
    page.evaluate("tab => sessionStorage.intonacoTab = tab", tab)
    page.goto(urljoin(page.url, "/"))


def open_wall(page, path):
    """At 100%, so that the middle of the stage is the middle of the wall, pixel for pixel."""
    address = urljoin(page.url, f"{PREFIX}/visitors/{'a' * 32}/projects")
    added = httpx.post(address, params={"name": path.name}, content=path.read_bytes(), timeout=60)
    page.evaluate("id => localStorage.intonacoProject = id", added.json()["id"])
    visit(page)
    expect(page.locator("#name")).to_have_text(path.name)
    page.click("#actual")


def step(page, name):
    page.click(f"[data-step={name}]")


def on_stage(page, x, y):
    box = page.locator("#stage").bounding_box()
    return box["x"] + box["width"] / 2 + x, box["y"] + box["height"] / 2 + y


def drag(page, start, *rest):
    page.mouse.move(*on_stage(page, *start))
    page.mouse.down()
    for point in rest:
        page.mouse.move(*on_stage(page, *point), steps=5)
    page.mouse.up()


def download(page, kind, folder):
    button = f"[data-export={kind}]"
    if not page.locator(button).count():
        step(page, "mark" if kind == "mask" else "record")
    return saved(page, button, folder)


def saved(page, button, folder):
    with page.expect_download() as started:
        page.locator(button).first.click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def marked(page, folder):
    return np.asarray(Image.open(download(page, "mask", folder))) > 0


def marked_wall(page, pixels, folder, name="wall.png"):
    """A small wall, open with one stroke across its middle."""
    Image.fromarray(pixels).save(folder / name)
    open_wall(page, folder / name)
    drag(page, (-40, 0), (40, 0))


def restore(page):
    page.click("#restore")
    expect(page.locator("#after .caption")).to_have_text("Restored")


def drawn(page, pane, layer=0):
    """The first tile of one of a pane's layers, as RGBA."""
    tile = page.locator(f"{pane} .leaflet-layer").nth(layer).locator(".leaflet-tile-loaded").first
    encoded = tile.evaluate("canvas => canvas.toDataURL()").split(",")[1]
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(encoded))))


def comes_to_show(page, pane, picture):
    """Wait until the pane has exactly these pixels."""
    height, width = picture.shape[:2]
    wait_until(page, lambda: (drawn(page, pane)[:height, :width, :3] == picture).all())


def wait_until(page, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)


class Held:
    """Holds up the page's requests to an address, as a slow network or a large wall would."""

    def __init__(self, page, pattern):
        self.page, self.routes, self.holding = page, [], True
        page.route(pattern, self.take)

    def take(self, route):
        self.routes.append(route) if self.holding else route.continue_()

    def wait(self):
        wait_until(self.page, lambda: self.routes)

    def release(self):
        self.holding = False
        for route in self.routes:
            route.continue_()
