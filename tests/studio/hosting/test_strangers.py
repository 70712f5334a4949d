import io
import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest
import pyvips
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from PIL import Image
from playwright.sync_api import expect

import engine
from engine.imaging.formats import encode
from engine.imaging.outlines import Stroke
from engine.imaging.rects import Rect
from engine.networks.catalogue import weights_of
from engine.projects.edits import FIRST_CLASS
from studio.web.hosting.storage import Storage
from studio.web.responses.problems import RefusalError
from tests.studio.gestures import saved
from tests.studio.server import HOSTED, Server

PASS = {"X-Intonaco-Password": "lime"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("hosted"), HOSTED, INTONACO_PASSWORD="lime") as server:
        yield server


@pytest.fixture
def api(server, tmp_path, picture, mask):
    Image.fromarray(picture).save(tmp_path / "wall.png")
    Image.fromarray(mask).save(tmp_path / "mask.png")
    return Client(server.url, headers=PASS, download_files=tmp_path, analytics_enabled=False)


def add(client, pixels):
    return (
        "/projects/" + client.post("/projects?name=wall.png", content=encode(pixels)).json()["id"]
    )


def brush(client, project, points, radius=5):
    command = {"kind": "brush", "points": points, "radius": radius, "layer": FIRST_CLASS}
    return client.post(f"{project}/commands", json={"id": os.urandom(8).hex(), "command": command})


def test_every_route_needs_the_password(server):
    for path in [
        "",
        "config",
        "theme.css",
        "favicon.ico",
        "gradio_api/info",
        "gradio_api/startup-events",
        "gradio_api/intonaco/static/main.js",
    ]:
        assert httpx.get(server.url + path).status_code == 401
    assert httpx.post(f"{server.url}gradio_api/upload", files={"files": b"x"}).status_code == 401
    assert (
        server.visitor(headers={"X-Intonaco-Password": "clay"}).get("/library").status_code == 401
    )


def test_a_browser_gives_the_password_once(server, browser):
    page = browser.new_page()
    page.goto(server.url)
    for guess in ("clay", "lime"):
        page.fill("[name=password]", guess)
        page.click("button")
    page.wait_for_selector(".leaflet-tile-loaded")
    expect(page.locator("#expiry")).to_contain_text("24 idle hours")
    page.close()


def test_quick_presses_on_the_view_leave_a_living_study(server, browser, tmp_path):
    with browser.new_context(extra_http_headers=PASS) as context:
        page, refused = context.new_page(), []
        page.add_init_script("sessionStorage.intonacoTab = 'temples'")
        page.on("response", lambda each: "/temples" in each.url and refused.append(not each.ok))
        page.goto(server.url)
        page.focus("#bearing")
        for _ in range(10):
            page.keyboard.press("ArrowRight")
        expect(page.locator("#ruin-name")).to_contain_text("-34-")
        expect(page.locator("figure .leaflet-tile-loaded")).to_have_count(6)
        assert "-34-" in saved(page, "#sheet", tmp_path).name and not any(refused)


def test_the_three_endpoints_agree_with_python(api, tmp_path, picture, mask):
    listed = api.view_api(return_format="dict", all_endpoints=True)
    assert [*listed["named_endpoints"], *listed["unnamed_endpoints"]] == [
        "/restore",
        "/detect",
        "/reconstruct",
    ]
    wall, damage = (handle_file(tmp_path / name) for name in ("wall.png", "mask.png"))
    for name, files, expected in [
        ("/restore", [wall, damage], engine.restore(picture, mask)),
        ("/detect", [wall], engine.detect(picture) * 255),
        ("/reconstruct", [wall], engine.reconstruct(picture)),
    ]:
        assert (np.asarray(Image.open(api.predict(*files, api_name=name))) == expected).all()
    Image.fromarray(picture[::-1]).save(tmp_path / "other.png")
    with pytest.raises(AppError, match="photograph, not a mask"):
        api.predict(wall, handle_file(tmp_path / "other.png"), api_name="/restore")
    with pytest.raises(AppError, match="both the picture and its mask"):
        api.predict(wall, wall, api_name="/restore")


def test_no_path_or_address_can_be_named(api, server, tmp_path, picture):
    wall = handle_file(tmp_path / "wall.png")
    with pytest.raises(AppError, match="not in the list"):
        api.predict(wall, wall, str(weights_of("swift")), api_name="/restore")
    with socket.create_server(("127.0.0.1", 0)) as ours:
        address = f"http://127.0.0.1:{ours.getsockname()[1]}/wall.png"
        for path in (address, str(tmp_path / "wall.png")):
            data = [{"path": path, "meta": {"_type": "gradio.FileData"}}, 0.5]
            call = f"{server.url}gradio_api/call/detect"
            event = httpx.post(call, json={"data": data}, headers=PASS).json()["event_id"]
            assert "event: error" in httpx.get(f"{call}/{event}", headers=PASS).text
            for route in ("file=", "proxy="):
                assert httpx.get(
                    f"{server.url}gradio_api/{route}{path}", headers=PASS
                ).status_code in (403, 404)
        ours.setblocking(False)
        with pytest.raises(BlockingIOError):
            ours.accept()
    client = server.visitor(headers=PASS)
    project = add(client, picture)
    assert (
        "no model named"
        in client.post(f"{project}/model-runs", params={"model": str(weights_of("swift"))}).text
    )
    original = next(server.home.glob("visitors/*/*/original"))
    assert httpx.get(f"{server.url}gradio_api/file={original}", headers=PASS).status_code == 403


def test_visitors_cannot_see_each_other(server, picture):
    owner, stranger = (server.visitor(name, headers=PASS) for name in "bc")
    project = add(owner, picture)
    study = (
        "/temples/studies/"
        + owner.post("/temples/uploaded?name=a.png", content=encode(picture)).json()["id"]
    )
    assert stranger.get("/library").json()["projects"] == []
    for tile in (f"{project}/tiles/original", f"{study}/tiles/picture"):
        place = {"level": 0, "column": 0, "row": 0}
        assert [each.get(tile, params=place).status_code for each in (owner, stranger)] == [
            200,
            400,
        ]
    assert (
        brush(stranger, project, [(5, 5)]).status_code
        == stranger.delete(project).status_code
        == 400
    )
    assert len(owner.get("/library").json()["projects"]) == 1


def test_every_way_in_holds_to_the_hosted_limit(api, server, picture, tmp_path):
    client, huge = server.visitor("e", headers=PASS), tmp_path / "huge.png"
    pyvips.Image.black(8000, 7000).pngsave(str(huge), compression=1)
    project = add(client, picture)
    for route in (f"{project}/mask", f"{project}/companions/underlay", "/temples/uploaded"):
        query = {"name": "a.png", "layer": FIRST_CLASS}
        assert "limit of 50 MP" in client.post(route, params=query, content=huge.read_bytes()).text
    large, small = handle_file(huge), handle_file(tmp_path / "wall.png")
    for name, files in [
        ("/restore", [large, small]),
        ("/restore", [small, large]),
        ("/detect", [large]),
        ("/reconstruct", [large]),
    ]:
        with pytest.raises(AppError, match="limit of 50 MP"):
            api.predict(*files, api_name=name)


def test_input_past_a_limit_is_refused(server, picture):
    client = server.visitor("d", headers=PASS)
    huge = pyvips.Image.black(8000, 7000).pngsave_buffer(compression=1)
    assert "limit of 50 MP" in client.post("/projects?name=a.png", content=huge).text
    gif = io.BytesIO()
    Image.fromarray(picture).save(gif, "GIF")
    assert "GIF format" in client.post("/projects?name=a.png", content=gif.getvalue()).text
    assert "at most 5,000 points" in brush(client, add(client, picture), [(1, 1)] * 5001).text
    with socket.create_connection(("127.0.0.1", server.port)) as line:  # before any of the body
        request = f"POST {client.base_url.path}projects?name=a.tif HTTP/1.1\r\nHost: x\r\n"
        request += "X-Intonaco-Password: lime\r\n"
        line.sendall(f"{request}Content-Length: 400000000\r\n\r\n".encode())
        assert b" 413 " in line.recv(100)


def test_ten_visitors_work_at_once_beside_a_long_job(server, frieze):
    slow = server.visitor("z", headers=PASS)
    large = add(slow, np.tile(frieze, (5, 4, 1)))
    brush(slow, large, [(x % 2 * 4800, x * 20) for x in range(200)])
    slow.post(f"{large}/commands", json={"id": "r", "command": {"kind": "restore"}})

    def visit(number):
        client, wall = server.visitor(str(number), headers=PASS), frieze[60 * number :][:128, :160]
        project, points = add(client, wall), ((20, 10 * number + 9), (140, 60))
        brush(client, project, points).raise_for_status()
        client.post(f"{project}/commands", json={"id": "r", "command": {"kind": "restore"}})
        client.post(f"{project}/fill").raise_for_status()
        tile = client.get(f"{project}/tiles/restored?level=0&column=0&row=0").content
        return wall, Stroke(points, 5).read(Rect(0, 0, 160, 128)), Image.open(io.BytesIO(tile))

    with ThreadPoolExecutor(11) as pool:
        long_job = pool.submit(slow.post, f"{large}/fill")
        while slow.get(f"{large}/progress").json() is None:
            time.sleep(0.05)
        visits = list(pool.map(visit, range(10)))
        slow.post(f"{large}/cancellation")
        assert long_job.result().json()["reason"] == "cancelled"  # so it was still running
    for wall, mask, shown in visits:
        assert (np.asarray(shown) == engine.restore(wall, mask)).all()


def test_idle_work_expires_and_the_disk_is_capped(tmp_path):
    storage, forgotten = Storage(tmp_path / "visitors", tmp_path / "api", 1000, 2000), []
    for name in ("idle", "busy"):
        (storage.visitors / name).mkdir(parents=True)
        (storage.visitors / name / "original").write_bytes(bytes(900))
    os.utime(storage.visitors / "idle", (0, time.time() - 25 * 3600))
    storage.sweep(forgotten.append)
    assert forgotten == [storage.visitors / "idle"]
    assert list(storage.visitors.iterdir()) == [storage.visitors / "busy"]
    storage.check_room(storage.visitors / "busy", 100)
    with pytest.raises(RefusalError, match="Your share"):
        storage.check_room(storage.visitors / "busy", 101)
    storage.reserve(1000)
    with pytest.raises(RefusalError, match="studio is full"):
        storage.reserve(101)


def test_the_api_says_what_a_result_lacks(api, tmp_path, picture):
    page = Image.fromarray(picture)
    page.save(tmp_path / "pages.tif", save_all=True, append_images=[page])
    files = (handle_file(tmp_path / name) for name in ("pages.tif", "mask.png"))
    job = api.submit(*files, model="telea", api_name="/restore")
    job.result()
    updates = job.communicator.updates
    logs = [getattr(updates.get_nowait(), "log", None) for _ in range(updates.qsize())]
    assert ("It could not keep the other pages.", "warning") in logs
