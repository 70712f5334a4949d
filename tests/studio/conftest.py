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
from tests.studio.gestures import visit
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


@pytest.fixture(scope="session")
def context(browser):
    """One for all the tests, so that the page's files are cached."""
    with browser.new_context(viewport={"width": 1400, "height": 1000}, has_touch=True) as context:
        context.set_default_timeout(60_000)
        yield context


@pytest.fixture
def page(context, server):
    """A tab that remembers nothing, on the studio's address. `visit` or `open_wall` starts it."""
    page = context.new_page()
    page.goto(f"{server.url}{PREFIX[1:]}/static/icon.svg")
    page.evaluate("localStorage.clear()")
    requested, errors = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requested.append(request.url))
    yield page
    for each in context.pages:
        each.close()
    assert errors == []
    assert [url for url in requested if not url.startswith((server.url, "data:", "blob:"))] == []


@pytest.fixture
def tab(page):
    """The temples tab, with its first ruin."""
    visit(page, "temples")
    expect(page.locator("figure .leaflet-tile-loaded")).to_have_count(6)
    return page
