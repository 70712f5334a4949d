"""The numbers of TIFF and EXIF."""

from enum import IntEnum


class Type(IntEnum):
    """The types of TIFF's values."""

    BYTE = 1
    SHORT = 3
    LONG = 4
    RATIONAL = 5
    UNDEFINED = 7
    IFD = 13
    LONG8 = 16
    IFD8 = 18


# By type: the bytes in one value, and for unsigned integers the code that `struct` knows them by.
SIZES = {1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4}
SIZES |= {16: 8, 17: 8, 18: 8, 129: 1}
CODES = {1: "B", 3: "H", 4: "I", 5: "I", 13: "I", 16: "Q", 18: "Q"}


class Tag(IntEnum):
    """The TIFF and EXIF tags that are read or written by name."""

    SUBFILE_TYPE = 254
    WIDTH = 256
    HEIGHT = 257
    BITS = 258
    COMPRESSION = 259
    PHOTOMETRIC = 262
    DESCRIPTION = 270
    ORIENTATION = 274
    SAMPLES = 277
    LOWEST = 280
    HIGHEST = 281
    X_RESOLUTION = 282
    Y_RESOLUTION = 283
    PLANAR = 284
    RESOLUTION_UNIT = 296
    PAGE_NUMBER = 297
    PALETTE = 320
    TILE_WIDTH = 322
    SUB_DIRECTORIES = 330
    EXTRA_SAMPLES = 338
    SAMPLE_FORMAT = 339
    XMP = 700
    IPTC = 33723
    PHOTOSHOP = 34377
    EXIF = 34665
    PROFILE = 34675
    GPS = 34853
    MAKER_NOTE = 37500
    LAYERS = 37724
    EXIF_WIDTH = 40962
    EXIF_HEIGHT = 40963
    INTEROPERABILITY = 40965
    NODATA = 42113
    DNG_VERSION = 50706
    CONTENT_CREDENTIALS = 52545


class Photometric(IntEnum):
    """TIFF's colour spaces."""

    WHITE_IS_ZERO = 0
    GREY = 1
    RGB = 2
    PALETTE = 3
    CMYK = 5
    YCBCR = 6
    LAB = 8
    ICC_LAB = 9


class Extra(IntEnum):
    """What a channel after the paint's is."""

    SPARE = 0
    PREMULTIPLIED = 1
    ALPHA = 2


class Unit(IntEnum):
    """TIFF's units of resolution."""

    NONE = 1
    INCH = 2
    CENTIMETRE = 3


RESOLUTION = {Tag.X_RESOLUTION, Tag.Y_RESOLUTION, Tag.RESOLUTION_UNIT}
# GeoTIFF's scale, matrices, tie points and keys; GDAL's metadata and nodata; a sensor's model.
GEOREFERENCING = {33550, 33920, 33922, 34264, 34735, 34736, 34737, 42112, 42113, 50844}
# How the pixels are laid out and packed, which each writer states anew.
LAYOUT = {
    *range(254, 260), 262, 263, 266, 273, *range(277, 282), 284, 288, 289, 292, 293, 317, 320,
    *range(322, 329), 330, 332, *range(338, 342), 346, 347, *range(512, 522), *range(529, 533),
    *range(32995, 32999), 50674,
}  # fmt: skip
