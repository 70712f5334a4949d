from pathlib import Path

from packaging.requirements import Requirement

LINES = (Path(__file__).parents[1] / "requirements.txt").read_text().splitlines()


def test_libvips_8_17_is_ruled_out():
    """It cannot write our WebP."""
    (binary,) = (each for each in map(Requirement, LINES) if each.name == "pyvips-binary")
    assert list(binary.specifier.filter(["8.17.0", "8.17.3", "8.18.0"])) == ["8.18.0"]
