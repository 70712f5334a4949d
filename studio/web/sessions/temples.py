"""A study of a ruin while it is open in a browser."""

import secrets
import shutil
from collections.abc import Hashable
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.caching import Cache
from engine.errors import InputError
from engine.imaging.fill import Fill
from engine.imaging.formats import FORMATS
from engine.imaging.metadata.carrying import carried
from engine.imaging.omissions import listed
from engine.imaging.pyramid import Pyramid, top_level
from engine.imaging.reading import header
from engine.imaging.rects import Rect
from engine.imaging.wall import Wall
from engine.limits import Limits
from engine.networks.compute import Compute
from engine.projects.temple_study import Framing, Subject, TempleStudy
from engine.scratch import scratch_folder
from studio.web.responses.problems import GoneError
from studio.web.responses.temples import Figures, StudyState


class TempleSession:
    """One study on the page, with the uploaded file that it is of."""

    def __init__(self, study: TempleStudy, original: TemporaryDirectory[str] | None = None) -> None:
        """`original` holds the uploaded file, whose metadata an export needs."""
        self.id, self.study, self.original = secrets.token_hex(16), study, original
        self.stem, ruin = Path(study.subject.name).stem, study.subject.ruin
        self.suffix = header(ruin.path).lossless_suffix if ruin.path else ".png"

    @staticmethod
    def of_file(upload: Path, limits: Limits, compute: Compute) -> "TempleSession":
        """Study the uploaded photograph, which is moved out of the request's folder."""
        original = scratch_folder()
        ruin = Wall.open(Path(shutil.move(upload, original.name)), limits=limits)
        return TempleSession(
            TempleStudy(Subject(upload.name, ruin), Framing(), compute=compute), original
        )

    def panel(self, label: str) -> Fill:
        """The picture with that label."""
        if label not in self.study.panels:
            raise InputError("There is no such panel.")
        return self.study.panels[label]

    def state(self) -> StudyState:
        """All that the page shows of the study, but its pictures."""
        study, bounds = self.study, self.study.subject.ruin.bounds
        figures = {
            label: Figures(
                added=100 * result.fill.area / (study.frame.width * study.frame.height),
                seconds=result.seconds,
                **{name: result.scores.get(name) for name in ("ssim", "gain", "masked_ssim")},
            )
            for label, result in study.results.items()
        }
        return StudyState(
            id=self.id,
            name=study.subject.name,
            width=bounds.width,
            height=bounds.height,
            top_level=top_level(bounds),
            frame=study.frame,
            blind=bool(study.shuffle),
            panels=list(study.panels),
            reconstructions=list(study.results),
            lost=listed(carried(study.subject.ruin, FORMATS[self.suffix]).lost),
            figures={} if study.shuffle else figures,
        )


class TempleSessions:
    """One visitor's latest studies. They share their tiles, of which most are the same."""

    def __init__(self) -> None:
        self._sessions: Cache[str, TempleSession] = Cache(items=4)
        self._pyramids: Cache[Rect, Pyramid] = Cache(items=1)
        self.tags: Cache[Hashable, str] = Cache(megabytes=1)  # the ETags of tiles

    def add(self, session: TempleSession) -> StudyState:
        """Keep `session`, and return its state."""
        return self._sessions.get(session.id, lambda: session).state()

    def find(self, identifier: str) -> TempleSession:
        """The session with that id, unless later ones have pushed it out."""

        def gone() -> TempleSession:
            raise GoneError("That study is no longer open; open the ruin again.")

        return self._sessions.get(identifier, gone)

    def pyramid(self, bounds: Rect) -> Pyramid:
        """The one that all studies of this size share."""
        return self._pyramids.get(bounds, lambda: Pyramid(bounds))
