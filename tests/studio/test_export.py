from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from engine.projects.archive import write_archive
from engine.projects.commands.marking import ImportMask
from engine.projects.commands.settings import ChangeSettings
from engine.projects.edits import FIRST_CLASS
from engine.projects.exports import EXPORTS, export
from engine.projects.open_project import OpenProject
from engine.projects.project import Project


@pytest.fixture
def opened(intonaco):
    opened = OpenProject(Project.create(Path("project"), Path("walls/a.png")))
    opened.execute(ChangeSettings(model="telea"))
    opened.execute(ImportMask(path=Path("masks/a.png"), layer=FIRST_CLASS))
    write_archive(opened.project, Path("a.intonaco"))
    return opened


@pytest.mark.parametrize("name", [each.name for each in EXPORTS])
def test_the_command_line_writes_each_of_the_studios_exports(intonaco, opened, name):
    theirs, _ = export(opened, name, Path("studio"))
    ours = Path(f"out{theirs.suffix}")
    kind = f" --kind {name}" if ours.suffix == ".png" and name != "restored" else ""
    assert intonaco(f"export a.intonaco -o {ours}{kind}")[0] == 0
    if ours.suffix in (".png", ".jpg"):
        assert np.array_equal(Image.open(ours), Image.open(theirs))
    elif name == "project":
        assert intonaco(f"replay {ours} -o replayed.png")[0] == 0
    else:
        assert ours.read_bytes().startswith(theirs.read_bytes())  # a receipt may follow


@pytest.mark.parametrize(
    ("options", "cause"),
    [("-o a.png --kind csv", "must end in .csv"), ("-o a.png --kind x", "choose from restored")],
)
def test_a_wrong_kind_is_explained(intonaco, opened, options, cause):
    code, _, errors = intonaco(f"export a.intonaco {options}")
    assert code == 1 and cause in errors
