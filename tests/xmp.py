import pyvips


def xmp_of(path):
    return pyvips.Image.new_from_file(str(path)).get("xmp-data")
