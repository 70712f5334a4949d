"""Ten visitors to a hosted studio at once, beside one long job."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
import typer

from benchmarks.cases import cases
from benchmarks.processes import peak_gigabytes, serving
from engine.imaging.formats import encode
from engine.projects.edits import FIRST_CLASS
from engine.tuning import tune_process
from studio.web.app import PREFIX

VISITORS, STROKES = 10, 8


class Visitor:
    """A client with a project of its own."""

    def __init__(self, url: str, number: int, picture: bytes) -> None:
        self.client = httpx.Client(base_url=f"{url}{PREFIX}/visitors/{number:032}", timeout=600)
        self.project = (
            "/projects/" + self.client.post("/projects?name=a.jpg", content=picture).json()["id"]
        )

    def post(self, route: str, **command: object) -> float:
        """The seconds that it took."""
        body = {"id": os.urandom(8).hex(), "command": command}
        return (
            self.client.post(f"{self.project}/{route}", json=body)
            .raise_for_status()
            .elapsed.total_seconds()
        )

    def stroke(self, points: list[tuple[int, int]]) -> tuple[float, float]:
        """The seconds to save a stroke, and to fill it."""
        saving = self.post("commands", kind="brush", points=points, radius=6, layer=FIRST_CLASS)
        return saving, self.post("commands", kind="restore") + self.post("fill")

    def work(self) -> list[tuple[float, float]]:
        """The times of each of its strokes."""
        return [
            self.stroke([(400 * n + 50, 300 * n + 50), (400 * n + 200, 300 * n + 120)])
            for n in range(STROKES)
        ]


def main(validation: Path) -> None:
    """Linux only, for the peak memory."""
    picture = encode(np.tile(next(cases(validation, "losses"))[0], (3, 4, 1)), ".jpg")
    with serving("--host", "127.0.0.1") as (url, server), ThreadPoolExecutor(VISITORS + 1) as pool:
        slow, lone, *crowd = pool.map(lambda n: Visitor(url, n, picture), range(VISITORS + 2))
        timings = {"alone": lone.work()}
        long_job = pool.submit(slow.stroke, [(n % 2 * 4000, 20 * n) for n in range(150)])
        timings["in the crowd"] = [each for work in pool.map(Visitor.work, crowd) for each in work]
        print(f"The long job took {long_job.result()[1]:.0f} s.")
        print(f"Peak memory: {peak_gigabytes(server):.1f} GB")
    for name, seconds in timings.items():
        (saved, filled), (slowest, _) = np.median(seconds, axis=0), np.max(seconds, axis=0)
        print(f"{name}: saved in {saved:.3f} s (at worst {slowest:.2f}), filled in {filled:.2f} s")


if __name__ == "__main__":
    tune_process()
    typer.run(main)
