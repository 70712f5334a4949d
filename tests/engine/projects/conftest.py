import pytest
from PIL import Image

from engine.projects.project import Project


@pytest.fixture
def project(tmp_path, frieze):
    Image.fromarray(frieze[:600, :700]).save(tmp_path / "wall.png", compress_level=1)
    return Project.create(tmp_path / "project", tmp_path / "wall.png")
