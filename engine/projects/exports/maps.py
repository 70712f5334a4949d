"""Exports of the damage map."""

from engine.imaging.formats import data_url
from engine.projects.exports.base import Export, ExportJob

BACKDROP_SIDE = 2400


def _svg(job: ExportJob) -> None:
    backdrop = data_url(job.opened.overview(job.opened.original, BACKDROP_SIDE), ".jpg")
    job.opened.damage_map.write_svg(job.version, backdrop, job.language, job.path)


def _csv(job: ExportJob) -> None:
    job.opened.damage_map.write_csv(job.version, job.language, job.path)


SVG = Export("svg", "Map as SVG", "-damage", (".svg",), _svg)
CSV = Export("csv", "Areas as CSV", "-damage", (".csv",), _csv)
