from pathlib import Path

import pyvips


def xmp_of(path):
    """From its bytes: libvips would answer from its cache for a name that it has read before."""
    return pyvips.Image.new_from_buffer(Path(path).read_bytes(), "").get("xmp-data")
