"""The command line and the studio in processes of their own, with their peak memory. Linux only."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx

INTONACO = [sys.executable, "-m", "studio"]
# A fresh parent, because a child's peak memory starts from that of the process that forked it.
MEASURER = (
    "import resource, subprocess, sys, time; start = time.perf_counter();"
    "subprocess.run(sys.argv[1:], check=True);"
    "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


class Cost(NamedTuple):
    """Wall-clock time and peak memory."""

    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 1 else 1}f} s, {self.gigabytes:.1f} GB"


def cost_of(*command: object) -> Cost:
    """Run a command, and measure it."""
    said = subprocess.check_output([sys.executable, "-c", MEASURER, *map(str, command)], text=True)
    seconds, kibibytes = map(float, said.split()[-2:])
    return Cost(seconds, kibibytes * 1024 / 1e9)


def peak_gigabytes(process: int) -> float:
    """Since it was last asked."""
    status = Path(f"/proc/{process}/status").read_text()
    Path(f"/proc/{process}/clear_refs").write_text("5")
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e9


@contextmanager
def serving(*options: str) -> Iterator[tuple[str, int]]:
    """The address and process of a studio on loopback, with an empty library."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, command = f"http://127.0.0.1:{port}", [*INTONACO, "--no-browser", "--port", str(port)]
    with tempfile.TemporaryDirectory() as home:
        server = subprocess.Popen([*command, *options], env=os.environ | {"INTONACO_HOME": home})
        try:
            while server.poll() is None and not _answers(url):
                time.sleep(0.5)
            yield url, server.pid
        finally:
            server.terminate()
            server.wait()


def _answers(url: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(url).is_success
    return False
