"""All that a result can lack of what its original held. Each is translated."""

from enum import StrEnum


class Omission(StrEnum):
    """Something of the original's that a result may lack, in the words shown to users."""

    EXACT_VALUES = "the exact pixel values"
    TRANSPARENCY = "transparency"
    PREMULTIPLIED = "the premultiplied values"
    EXTRA_CHANNELS = "the extra channels"
    DEPTH = "the 16-bit depth"
    RANGE = "the stated range of values"
    CMYK = "the CMYK colour space (it is now sRGB)"
    GREY = "the grey colour space (it is now sRGB)"
    LAB = "the Lab colour space (it is now Display P3)"
    COLOUR_ENCODING = "the colour encoding (cICP)"
    PROFILE = "the colour profile"
    PAGES = "the other pages"
    LEVELS = "the pyramid levels"
    PREVIEW = "the embedded preview"
    LAYERS = "Photoshop's layers"
    PATHS = "Photoshop's paths"
    RESOURCES = "Photoshop's other settings"
    GEOREFERENCING = "the georeferencing"
    EXIF = "the EXIF fields"
    MAKER_NOTE = "part of the maker note"
    IPTC = "the older IPTC fields"
    XMP = "the original's XMP"
    TEXTS = "the comments and text fields"
    CREDENTIALS = "the content credentials"
    OTHER = "other programs' data"


def listed(lost: set[Omission]) -> list[str]:
    """The names of what is `lost`, always in one order."""
    return [each.value for each in Omission if each in lost]
