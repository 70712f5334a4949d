"""The studio in a process of its own, on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx

from studio.web.app import PREFIX

ROOT = Path(__file__).parents[2]
LOCAL = ("-m", "studio", "--no-browser")
HOSTED = (*LOCAL, "--host", "127.0.0.1")


class Server:
    def __init__(self, home, arguments=LOCAL, folder=ROOT, **environment):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.home, self.url = home, f"http://127.0.0.1:{self.port}/"
        ours = {
            "INTONACO_HOME": str(home),
            "GRADIO_SERVER_PORT": str(self.port),
            "GRADIO_SERVER_NAME": "127.0.0.1",
        }
        self.command, self.folder = [sys.executable, *arguments], folder
        self.environment = os.environ | ours | environment
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.process = subprocess.Popen(
            self.command, cwd=self.folder, env=self.environment, start_new_session=True
        )
        for _ in range(600):
            with suppress(httpx.TransportError):
                if httpx.head(self.url, timeout=30).status_code < 500:
                    return
            assert self.process.poll() is None, "the studio stopped"
            time.sleep(0.2)
        raise TimeoutError("the studio did not start")

    def kill(self):
        if os.name == "posix":  # with its children
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()

    def visitor(self, name="a", **options):
        base = f"{self.url[:-1]}{PREFIX}/visitors/{name * 32}"
        return httpx.Client(base_url=base, timeout=120, **options)
