"""How much input is taken. Whatever reads a stranger's input is passed `HOSTED`."""

from dataclasses import dataclass

MB, GB = 10**6, 10**9
DECODER_BYTES = 50 * MB  # libvips' own cap on libtiff
MAX_PARTS = 8_192  # chunks, segments, tags or resources of one file's metadata
MAX_STEERS = 500  # guide lines, sources, sampling areas and recolourings together
MAX_CLONES = 2_000  # strokes of the clone brush, which are counted apart
MAX_SPECK = 128  # px; the largest that can be dropped from a proposal
MAX_COORDINATE = 1e7  # px


@dataclass(frozen=True)
class Limits:
    """The largest input of each kind."""

    pixels: int = 4_000 * MB
    upload_bytes: int = 72 * GB
    project_bytes: int = 72 * GB  # unpacked
    journal_bytes: int = 1_100 * MB
    stroke_points: int = 20_000
    capped_decoders: bool = False  # whether a decoder's memory is held to DECODER_BYTES


LOCAL = Limits()
HOSTED = Limits(
    pixels=50 * MB,
    upload_bytes=320 * MB,
    project_bytes=500 * MB,
    journal_bytes=30 * MB,
    stroke_points=5_000,
    capped_decoders=True,
)
