"""What a person does on the page."""

from urllib.parse import urljoin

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
    added = page.request.post(address, params={"name": path.name}, data=path.read_bytes())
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
