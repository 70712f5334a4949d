import shutil
import sys
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from starlette.applications import Starlette
from starlette.testclient import TestClient

from studio.cli import main
from studio.web.app import PREFIX, mount
from studio.web.sessions.studio import Studio
from tests.studio.server import Server

expect.set_options(timeout=60_000)


@pytest.fixture
def intonaco(tmp_path, monkeypatch, capsys, picture, mask):
    monkeypatch.chdir(tmp_path)
    for folder, pixels in [("walls", picture), ("masks", mask)]:
        Path(folder).mkdir()
        for name in "ab":
            Image.fromarray(pixels).save(f"{folder}/{name}.png")

    monkeypatch.setattr("studio.cli.stop_tidily", lambda: None)  # the signals are pytest's

    def run(command):
        monkeypatch.setattr(sys, "argv", ["intonaco", *command.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def client(tmp_path):
    """The studio's routes, in this process."""
    app = Starlette(routes=[mount(Studio(tmp_path, []))])
    return TestClient(app, base_url=f"http://127.0.0.1{PREFIX}/visitors/a")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    path = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    with sync_playwright() as playwright:
        if not path and not Path(playwright.chromium.executable_path).exists():
            pytest.skip("needs Chromium on PATH, or `playwright install chromium`")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, server):
    page = browser.new_page(viewport={"width": 1400, "height": 1000}, has_touch=True)
    page.set_default_timeout(60_000)
    requested, errors = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requested.append(request.url))
    page.goto(server.url)
    page.wait_for_selector(".leaflet-tile-loaded")
    yield page
    page.close()
    assert [error for error in errors if error.name != "Error"] == []  # ours are plain notices
    assert [url for url in requested if not url.startswith((server.url, "data:", "blob:"))] == []
