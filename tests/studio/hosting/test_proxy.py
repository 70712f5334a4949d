import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from playwright.sync_api import expect

from tests.studio.server import HOSTED, Server

PREFIX = "/walls/studio"


class Proxy(BaseHTTPRequestHandler):
    """Serves the studio under PREFIX, and nothing else."""

    def do_GET(self):
        if not self.path.startswith(PREFIX) or "/heartbeat/" in self.path:
            return self.send_error(404)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = dict(self.headers) | {"X-Forwarded-Host": self.headers["Host"]}
        url = self.server.studio + self.path.removeprefix(PREFIX).lstrip("/")
        answer = httpx.request(
            self.command, url, content=body, headers=headers, timeout=120, verify=False
        )
        self.send_response(answer.status_code)
        for name in {"content-type", "etag", "content-disposition"} & answer.headers.keys():
            self.send_header(name, answer.headers[name])
        self.end_headers()
        self.wfile.write(answer.content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


def brush_and_restore(page, url):
    page.goto(url)
    page.wait_for_selector(".leaflet-tile-loaded")
    page.mouse.click(500, 300)
    page.click("#restore")
    page.click("#score")
    expect(page.locator("#assessment")).to_contain_text("True scores")
    page.close()


def test_behind_a_path_prefix(browser, tmp_path):
    with (
        Server(tmp_path, HOSTED, GRADIO_ROOT_PATH=PREFIX) as server,
        ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy,
    ):
        proxy.studio = server.url
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        brush_and_restore(browser.new_page(), f"http://127.0.0.1:{proxy.server_port}{PREFIX}/")
        proxy.shutdown()


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_with_server_side_rendering(browser, tmp_path):
    with Server(tmp_path, HOSTED, GRADIO_SSR_MODE="true") as server:
        if "data-sveltekit" not in httpx.get(server.url, timeout=60).text:
            pytest.skip("this Node.js is too old for Gradio")
        brush_and_restore(browser.new_page(), server.url)
