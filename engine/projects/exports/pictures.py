"""Exports of the restoration, and of its masks."""

from dataclasses import replace
from functools import partial

from engine.imaging.formats import format_of
from engine.imaging.steering import Recolouring
from engine.imaging.writing import write_layer, write_mask, write_restored
from engine.progress import part_of
from engine.projects.exports.base import Export, ExportJob


def _restored(job: ExportJob) -> list[str]:
    format_of(job.path, job.opened.bounds)  # refused before the work, not after it
    fill = job.opened.fill(job.version, part_of(job.progress, 0, 0.6)).finished
    return write_restored(fill, job.path, part_of(job.progress, 0.6, 1))


def _layer(job: ExportJob) -> list[str]:
    """The fill alone, so without the recolourings, which alter original paint."""
    format_of(job.path, job.opened.bounds)
    steers = tuple(steer for steer in job.version.steers if not isinstance(steer, Recolouring))
    fills = job.opened.fill(replace(job.version, steers=steers), part_of(job.progress, 0, 0.6))
    return write_layer(fills.finished, job.path, part_of(job.progress, 0.6, 1))


def _mask(job: ExportJob) -> None:
    write_mask(job.version.marks.to_fill, job.opened.bounds, job.path)


def _recoloured(job: ExportJob) -> None:
    fill = job.opened.fill(job.version, job.progress).finished
    write_mask(partial(fill.where, lambda origin: origin.recolourings), fill.wall.bounds, job.path)


RESTORED = Export("restored", "Full depth", "-restored", (), _restored, shows_fill=True)
JPEG = Export("jpeg", "JPEG", "-restored", (".jpg", ".jpeg"), _restored, shows_fill=True)
LAYER = Export("layer", "Fill as a layer", "-fill", (), _layer, shows_fill=True)
MASK = Export("mask", "Download mask", "-mask", (".png",), _mask)
RECOLOURED = Export(
    "recoloured", "Recoloured mask", "-recoloured", (".png",), _recoloured, shows_fill=True
)
