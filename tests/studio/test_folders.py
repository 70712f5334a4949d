"""Commands on folders, and the rule on overwriting as the command line applies it."""

import io
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import engine
from engine.projects.archive import write_archive
from engine.projects.edits import FIRST_CLASS, Brush, Configure, Settings
from engine.projects.project import Project

RESTORE = "restore walls --mask masks -o out --model telea"


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("detect walls -o mine", "a.png"),
        ("detect walls/a.png -o mine/a.png", "a.png"),
        ("restore walls --mask masks -o mine --model telea", "a.png"),
        ("restore walls --mask masks -o mine --model telea --again", "a.png"),
        ("reconstruct walls/a.png -o mine/a.png", "a.png"),
        (
            "evaluate murals walls --mask masks --no-lpips --model telea -o mine",
            "contact-sheet.png",
        ),
    ],
)
@pytest.mark.parametrize("time", [0, 2**32])
def test_a_users_file_stays_whether_it_is_older_or_newer(intonaco, mask, command, name, time):
    mine = Path("mine", name)
    mine.parent.mkdir()
    Image.fromarray(mask).save(mine)
    os.utime(mine, (time, time))
    drawn = mine.read_bytes()
    code, said, error = intonaco(command)
    assert (code, mine.read_bytes()) == (1, drawn)
    assert "add --overwrite" in error and "Skipped" not in said
    if not time:
        assert intonaco(f"{command} --overwrite")[0] == intonaco(command)[0] == 0
        assert mine.read_bytes() != drawn


@pytest.mark.parametrize("name", ["tables.md", "scores.csv", "gains.png"])
def test_tables_are_refused_before_any_scoring(intonaco, renders, name):
    Path("masks", name).write_text("mine")
    code, said, error = intonaco(f"evaluate temples {renders} --no-lpips -o masks")
    assert (code, said, "--overwrite" in error) == (1, "", True)


def test_a_proposal_does_not_replace_a_restoration(intonaco):
    assert intonaco(RESTORE)[0] == 0
    assert "another input or command" in intonaco("detect walls -o out")[2]


@pytest.mark.parametrize("command", ["replay {} -o out.png", "report {} -o out.html"])
def test_a_project_replaces_its_own_results_as_it_is_edited(intonaco, command):
    projects = {name: Project.create(Path(name), Path("walls/a.png")) for name in "pq"}
    for name, project in projects.items():
        project.apply(Configure(settings=Settings(model="telea")))
        write_archive(project, Path(f"{name}.intonaco"))
    assert intonaco(command.format("p.intonaco"))[0] == 0
    projects["p"].apply(Brush(points=[(50, 50)], radius=8, adds=(FIRST_CLASS,)))
    write_archive(projects["p"], Path("p.intonaco"))
    assert intonaco(command.format("p.intonaco"))[0] == 0
    assert "another input" in intonaco(command.format("q.intonaco"))[2]
    assert intonaco(command.format("q.intonaco") + " --overwrite")[0] == 0


@pytest.mark.parametrize("change", ["--model patch", "--finish neutral", "mask", "--again"])
def test_a_result_is_finished_only_for_the_same_settings(intonaco, picture, mask, change):
    assert intonaco(RESTORE)[1].count("Wrote") == 2
    os.utime("out/a.png", (0, 0))
    assert intonaco(RESTORE)[1].count("Skipped") == 2
    if change == "mask":
        Image.fromarray(mask := np.roll(mask, 9, axis=0)).save("masks/a.png")
        os.utime("masks/a.png", (0, 0))
    said = intonaco(RESTORE if change == "mask" else f"{RESTORE} {change}")[1]
    assert said.count("Wrote") == (1 if change == "mask" else 2)
    model, finish = (
        "patch" if "patch" in change else "telea",
        "neutral" if "neutral" in change else "mimetic",
    )
    assert np.array_equal(
        Image.open("out/a.png"), engine.restore(picture, mask, model, finish=finish)
    )


def test_nothing_in_a_folder_is_passed_over_without_a_word(intonaco, picture):
    Path("walls/north").mkdir()
    for name in ("walls/c.heic", "walls/notes.txt", "walls/.hidden.png"):
        Path(name).touch()
    for name in ("d.jfif", "e.bmp", "f.jp2"):
        Image.fromarray(picture).save(f"walls/{name}")
        shutil.copy("masks/a.png", f"masks/{name[0]}.png")
    code, _, error = intonaco(RESTORE)
    assert (code, names_in("out")) == (0, [f"{stem}.png" for stem in "abdef"])
    assert [line.split(":")[0] for line in error.splitlines()] == [
        "Passed over c.heic",
        "Passed over north",
    ]


@pytest.mark.parametrize("masks", ["walls", "masks"])
@pytest.mark.parametrize("ending", ["_mask", "_mask001", "-mask", ".MASK"])
def test_masks_are_paired_as_people_name_them(intonaco, picture, mask, masks, ending):
    for stem in "ab":
        Path(f"masks/{stem}.png").rename(f"{masks}/{stem}{ending}.png")
    code, _, error = intonaco(f"restore walls --mask {masks} -o out --model telea")
    assert (code, error, names_in("out")) == (0, "", ["a.png", "b.png"])
    assert np.array_equal(Image.open("out/b.png"), engine.restore(picture, mask, "telea"))


def test_each_numbered_mask_has_its_own_result(intonaco, picture, mask):
    masks = {"a_mask001": mask, "a_mask002": mask[::-1], "b_mask": mask, "b_mask001": mask}
    for name, pixels in masks.items():
        Image.fromarray(pixels).save(f"walls/{name}.png")
    code, _, error = intonaco("restore walls --mask walls -o out --model telea")
    assert (code, names_in("out")) == (1, ["a-001.png", "a-002.png"])
    assert "b.png has several masks" in error
    assert np.array_equal(Image.open("out/a-002.png"), engine.restore(picture, mask[::-1], "telea"))


def test_a_mask_is_never_a_picture_but_a_painted_mask_is(intonaco):
    shutil.copy("masks/a.png", "walls/a_mask.png")
    shutil.copy("masks/a.png", "masks/theatre_mask.png")
    shutil.copy("walls/a.png", "walls/theatre_mask.png")
    for command, results in [(RESTORE, "out"), ("detect walls -o found", "found")]:
        code, _, error = intonaco(command)
        assert (code, error) == (0, "Passed over a_mask.png: it is named as a mask.\n")
        assert names_in(results) == ["a.png", "b.png", "theatre_mask.png"]


def test_a_linked_input_stays_even_with_overwrite(intonaco):
    Path("out").mkdir()
    Path("walls/b.png").rename("out/a.png")
    Path("walls/b.png").symlink_to(Path("out/a.png").resolve())
    assert "a.png is an input" in intonaco(f"{RESTORE} --overwrite")[2]


def test_any_name_can_be_printed_to_a_redirected_windows_console(intonaco, monkeypatch):
    shutil.copy("walls/a.png", "敦煌.png")
    streams = {name: io.TextIOWrapper(io.BytesIO(), "cp1252") for name in ("stdout", "stderr")}
    for name, stream in streams.items():
        monkeypatch.setattr(sys, name, stream)
    assert intonaco("restore 敦煌.png --mask masks/a.png --model telea")[0] == 0
    assert intonaco("restore 敦煌.png --mask 莫高.png")[0] == 1
    assert "Wrote 敦煌-restored.png" in streams["stdout"].buffer.getvalue().decode()
    assert "莫高.png" in streams["stderr"].buffer.getvalue().decode()


def test_a_proposal_and_the_mask_of_an_unread_picture_are_no_pictures(intonaco):
    Path("walls/c.heic").touch()
    for name in ("a-proposed", "b.mask-inverted", "c_mask"):
        for folder in ("walls", "masks"):
            shutil.copy("masks/a.png", f"{folder}/{name}.png")
    code, _, error = intonaco(RESTORE)
    assert (code, names_in("out")) == (0, ["a.png", "b.png"])
    assert error.count("it is named as a mask") == 3
    for name in ("a", "a-proposed", "b", "b.mask-inverted"):
        Path(f"walls/{name}.png").unlink()
    assert "holds no JPEG" in intonaco(RESTORE)[2]


def test_a_mask_is_not_its_own_picture(intonaco):
    assert "both the picture and its mask" in intonaco("restore masks/a.png --mask masks/a.png")[2]


def test_an_accent_pairs_however_it_is_spelled(intonaco):
    Path("walls/a.png").rename("walls/abside\u0301.png")
    Path("masks/a.png").rename("masks/absid\u00e9_mask.png")
    assert (intonaco(RESTORE)[0], len(names_in("out"))) == (0, 2)


def test_the_folder_of_the_inputs_is_known_by_any_path(intonaco):
    assert "holds the inputs" in intonaco("detect walls -o new/../walls")[2]


def test_a_broken_link_does_not_cost_the_contact_sheet(intonaco):
    Path("walls/c.png").symlink_to("gone.png")
    code, _, error = intonaco("evaluate murals walls --mask masks --no-lpips --model telea")
    assert (code, "c.png" in error, names_in("evaluation")) == (0, True, ["contact-sheet.png"])
