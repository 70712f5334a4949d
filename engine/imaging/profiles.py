"""The profile of a libvips image."""

import pyvips

PROFILE = "icc-profile-data"


def profile_of(image: pyvips.Image) -> bytes:
    """The image's ICC profile; empty if it has none."""
    return bytes(image.get(PROFILE)) if image.get_typeof(PROFILE) else b""


def channels_of(profile: bytes) -> int | None:
    """Of the pictures that it is for."""
    return {b"GRAY": 1, b"RGB ": 3, b"CMYK": 4}.get(profile[16:20])


def with_profile(image: pyvips.Image, profile: bytes | None) -> pyvips.Image:
    """A copy of `image` with that ICC profile, or with none."""
    image = image.copy()
    image.remove(PROFILE)
    if profile:
        image.set_type(pyvips.GValue.blob_type, PROFILE, profile)
    return image
