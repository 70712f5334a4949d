"""A stock Firefox, which Playwright cannot drive, through its own Marionette protocol."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

PATIENCE = 60  # seconds


def eventually(attempt):
    """What `attempt` returns, once that is true."""
    for _ in range(10 * PATIENCE):
        if result := attempt():
            return result
        time.sleep(0.1)
    raise TimeoutError


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self.receive()  # its greeting
        self.call("NewSession")
        self.call("SetTimeouts", implicit=1000 * PATIENCE)

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **arguments):
        message = json.dumps([0, 0, f"WebDriver:{command}", arguments]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result and result.get("value")

    def find(self, selector):
        """The id of the first element that matches, once there is one."""
        (identifier,) = self.call("FindElement", using="css selector", value=selector).values()
        return identifier

    def click(self, selector):
        self.call("ElementClick", id=self.find(selector))

    def evaluate(self, expression):
        return self.call("ExecuteScript", script=f"return {expression}", args=[])

    def drag(self, selector, start, end):
        """The points are from the middle of that element."""
        origin = self.call("FindElement", using="css selector", value=selector)
        first, last = (
            {"type": "pointerMove", "origin": origin, "x": x, "y": y} for x, y in (start, end)
        )
        down, up = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, last, up]}
        self.call("PerformActions", actions=[mouse])


@contextmanager
def firefox(program, profile, downloads):
    profile.mkdir()
    preferences = {
        "marionette.port": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
    }
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    process = subprocess.Popen([program, "--marionette", "--headless", "--profile", profile])
    try:
        announced = profile / "MarionetteActivePort"
        port = int(eventually(lambda: announced.exists() and announced.read_text()))
        with socket.create_connection(("127.0.0.1", port)) as line, line.makefile("rwb") as stream:
            yield Firefox(stream)
    finally:
        process.kill()
        process.wait()
