"""A stand-in for the Hugging Face Hub, on loopback: just enough to commit and to download."""

import base64
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "0" * 40


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.posts = {}, {}
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        hub, action = self.server, self.path.split("?")[0].removesuffix("/main").rsplit("/", 1)[1]
        lines = [
            json.loads(line)
            for line in self.rfile.read(int(self.headers["Content-Length"])).splitlines()
        ]
        hub.posts[action] = body = lines[0]
        answer = {}
        if action == "create":
            kind = "spaces/" * (body.get("type") == "space")
            answer = {"url": f"{hub.url}/{kind}{body['organization']}/{body['name']}"}
        if action == "hardware":
            answer = {"stage": "BUILDING", "hardware": {"requested": body["flavor"]}}
        if action == "preupload":
            answer = {
                "files": [
                    f | {"uploadMode": "regular", "shouldIgnore": False} for f in body["files"]
                ]
            }
        if action == "commit":
            hub.files |= {
                f["value"]["path"]: base64.b64decode(f["value"]["content"]) for f in lines[1:]
            }
            answer = {"commitUrl": f"{hub.url}/owner/name/commit/{COMMIT}", "commitOid": COMMIT}
        self.answer(200, json.dumps(answer).encode())

    def do_GET(self):
        content = self.server.files.get(self.path.rsplit("/", 1)[1])
        self.answer(200 if content else 404, content or b"")

    do_HEAD = do_GET

    def answer(self, status, content):
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        if status == 404:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        self.wfile.write(content * (self.command != "HEAD"))

    def log_message(self, *_):
        pass
