"""A study of a ruin while it is open in a browser."""

import secrets
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from engine.errors import InputError
from engine.imaging.fill import Fill
from engine.imaging.pyramid import top_level
from engine.imaging.wall import Wall
from engine.projects.study import Framing, Study, Subject
from studio.canvas.tiles import Tags


class Easel:
    def __init__(self, study: Study, original: TemporaryDirectory[str] | None = None) -> None:
        """`original` holds the uploaded file, whose metadata an export needs."""
        self.id, self.study, self.original = secrets.token_hex(16), study, original
        self.stem = Path(study.subject.name).stem
        self.tags = Tags(256)

    @staticmethod
    def of_file(upload: Path) -> "Easel":
        original = TemporaryDirectory(prefix="intonaco-", ignore_cleanup_errors=True)
        ruin = Wall.open(Path(shutil.move(upload, original.name)))
        return Easel(Study(Subject(upload.name, ruin), Framing()), original)

    def panel(self, label: str) -> Fill:
        if label not in self.study.panels:
            raise InputError("There is no such panel.")
        return self.study.panels[label]

    def state(self) -> dict[str, Any]:
        study, bounds = self.study, self.study.subject.ruin.bounds
        figures = {
            label: result.scores
            | {
                "seconds": result.seconds,
                "added": 100 * result.fill.area / (study.frame.width * study.frame.height),
            }
            for label, result in study.results.items()
        }
        return {
            "id": self.id,
            "name": study.subject.name,
            "width": bounds.width,
            "height": bounds.height,
            "topLevel": top_level(bounds),
            "frame": study.frame,
            "blind": study.blind,
            "panels": list(study.panels),
            "reconstructions": list(study.results),
            "figures": {} if study.blind else figures,
        }
