"""The ICC profile that a PNG's cICP, or its cHRM and gAMA, amount to."""

import struct
from collections.abc import Iterable

import imagecodecs
import numpy as np

from engine.imaging.metadata.record import Chunk

# The x and y of white, red, green and blue, by their code in ITU-T H.273.
D65, P3 = (0.3127, 0.329), (0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
PRIMARIES: dict[int, tuple[float, ...]] = {
    1: (*D65, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06),
    5: (*D65, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06),
    6: (*D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07),
    9: (*D65, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046),
    11: (0.314, 0.351, *P3),
    12: (*D65, *P3),
}
SRGB_CURVE = 0.0  # it is no power law
GAMMAS = {13: SRGB_CURVE, 8: 1.0, 4: 2.2, 5: 2.8, **dict.fromkeys([1, 6, 14, 15], 2.4)}


def is_beyond_profiles(chunks: Iterable[Chunk]) -> bool:
    """Such as high dynamic range."""
    return any(name == b"cICP" and not _coded(data) for name, data in chunks)


def implied_profile(chunks: Iterable[Chunk], grey: bool) -> bytes:
    """Empty where they say nothing, or say sRGB, as most programs' do."""
    named = dict(chunks)
    points, gamma = PRIMARIES[1], SRGB_CURVE
    if b"cICP" in named:
        points, gamma = _coded(named[b"cICP"]) or (points, gamma)
    elif b"sRGB" not in named:
        if len(named.get(b"cHRM", b"")) == 32:
            points = tuple(each / 1e5 for each in struct.unpack(">8I", named[b"cHRM"]))
        if (power := int.from_bytes(named.get(b"gAMA", b"")[:4])) and abs(power - 45_455) > 500:
            gamma = 1e5 / power
    if gamma == SRGB_CURVE and (grey or np.allclose(points, PRIMARIES[1], atol=0.002)):
        return b""
    levels = np.linspace(0, 1, 1024, dtype=np.float32)
    srgb = np.where(levels < 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    white, *primaries = ((x, y, 1.0) for x, y in zip(points[::2], points[1::2], strict=True))
    try:
        return imagecodecs.cms_profile(
            "gray" if grey else "rgb",
            whitepoint=white,
            primaries=None if grey else [each for point in primaries for each in point],
            gamma=gamma or None,
            transferfunction=None if gamma else (65535 * srgb).round().astype(np.uint16),
        )
    except imagecodecs.CmsError:  # they describe no colour space, and viewers ignore them too
        return b""


def _coded(cicp: bytes) -> tuple[tuple[float, ...], float] | None:
    if cicp[2:] == b"\0\1" and cicp[0] in PRIMARIES and cicp[1] in GAMMAS:  # RGB, at full range
        return PRIMARIES[cicp[0]], GAMMAS[cicp[1]]
    return None
