"""The metadata fields of a libvips image."""

import pyvips

# Set where a TIFF's extra channels are not transparency but, say, an editor's saved selections.
SPARE_CHANNELS = "intonaco-spare-channels"


def blob(image: pyvips.Image, name: str) -> bytes:
    return bytes(image.get(name)) if image.get_typeof(name) else b""


def set_blob(image: pyvips.Image, name: str, data: bytes) -> None:
    image.set_type(pyvips.GValue.blob_type, name, data)


def copy_fields(source: pyvips.Image, target: pyvips.Image, prefixes: tuple[str, ...]) -> None:
    for field in source.get_fields():
        if field.startswith(prefixes):
            target.set_type(source.get_typeof(field), field, source.get(field))
