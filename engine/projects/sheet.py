"""A study as one labelled picture, to hand on."""

from datetime import date
from html import escape
from pathlib import Path

import numpy as np
import pyvips
from PIL import Image, ImageDraw, ImageOps

from engine import __version__
from engine.imaging.fill import Fill
from engine.imaging.provenance import Provenance
from engine.imaging.pyramid import overview_of
from engine.imaging.rects import Rect
from engine.imaging.wall import Wall
from engine.imaging.writing import write_restored
from engine.projects.temple_study import TempleStudy
from engine.temples.reconstruction import HYPOTHETICAL

PANEL, GAP, CAPTION, BANNER, COLUMNS = 720, 16, 44, 146, 3
CAPTIONS = {"ruin": "The ruin", "truth": "The complete temple"}
INK, WARNING = "#2a2622", "#a8482a"


def write_sheet(study: TempleStudy, path: Path) -> None:
    """Write the study's panels in a grid, each marked as hypothetical."""
    pictures = {label: _shown(fill, study.frame) for label, fill in study.panels.items()}
    width, height = max(pictures["ruin"].width, PANEL * 3 // 4), pictures["ruin"].height
    across, down = width + GAP, height + CAPTION + GAP
    sheet = Image.new("RGB", (GAP + COLUMNS * across, BANNER + 2 * down), "white")
    pen = ImageDraw.Draw(sheet)
    pen.text((GAP, GAP), HYPOTHETICAL.capitalize(), WARNING, font_size=44)
    note = f"Made by neural networks in Intonaco {__version__}, {date.today()}. "
    note += "It is not evidence of what stood."
    pen.text((GAP, 72), note, INK, font_size=22)
    title = _lettering(study.title)
    sheet.paste(INK, (GAP, 106), title.crop((0, 0, sheet.width - 2 * GAP, title.height)))
    for place, (label, picture) in enumerate(pictures.items()):
        left, top = GAP + place % COLUMNS * across, BANNER + place // COLUMNS * down
        sheet.paste(picture, (left, top))
        caption = CAPTIONS.get(label, f"{label}: {HYPOTHETICAL}")
        pen.text((left, top + height + 8), caption, INK, font_size=24)
    provenance = Provenance(tuple(r.method for r in study.results.values()), (), (HYPOTHETICAL,))
    write_restored(Fill(Wall.from_array(np.asarray(sheet)), {}, provenance), path)


def _lettering(text: str) -> Image.Image:
    """A mask of `text` in the system's fonts, because Pillow's own has little but ASCII."""
    return Image.fromarray(pyvips.Image.text(escape(text), font="sans 22", dpi=72).numpy())


def _shown(fill: Fill, frame: Rect) -> Image.Image:
    reduced = overview_of(fill.read, frame, 2 * PANEL)
    return ImageOps.contain(Image.fromarray(fill.wall.on_white(reduced)), (PANEL, PANEL))
