import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

import engine
from engine.networks.blueprints import Blueprint
from engine.networks.catalogue import own_models, studio_models
from engine.projects.archive import write_archive
from engine.projects.edits import FIRST_CLASS, Brush
from engine.projects.project import Project
from engine.training.recipes import RECIPES
from tests.xmp import xmp_of

ROOT = Path(__file__).parents[2]


def test_restore_agrees_with_python(intonaco, picture, mask):
    assert intonaco("restore walls/a.png --mask masks/a.png -o new/out.tif")[0] == 0
    assert (np.asarray(Image.open("new/out.tif")) == engine.restore(picture, mask)).all()


def test_best_quality_is_swifts_alone_and_is_recorded(intonaco, picture, mask):
    command = "restore walls/a.png --mask masks/a.png -o out.png --quality best"
    assert intonaco(command)[0] == 0
    assert (np.asarray(Image.open("out.png")) == engine.restore(picture, mask, "swift-best")).all()
    assert b"swift-best" in xmp_of(Path("out.png"))
    assert "no choice of quality" in intonaco(f"{command} --model telea")[2]


def test_an_inverted_mask_names_both_ways_out(intonaco, mask):
    Image.fromarray(~mask).save("black.png")
    command = "restore walls/a.png --mask black.png --model telea"
    code, _, error = intonaco(command)
    assert code == 1
    assert error.count("\n") == 1
    for flag in ("--invert-mask", "--allow-large-mask"):
        assert flag in error
        assert intonaco(f"{command} {flag}")[0] == 0


def test_a_folder_run_goes_past_a_bad_file_and_skips_finished_ones(intonaco):
    Path("walls/a.png").write_text("no picture")
    command = "restore walls --mask masks -o out --model telea"
    code, said, error = intonaco(command)
    assert (code, "Wrote" in said, "a.png is not" in error) == (1, True, True)
    assert "Skipped b.png" in intonaco(command)[1]
    Image.open("masks/b.png").rotate(180).save("masks/b.png")
    assert "Wrote" in intonaco(command)[1]
    assert "never overwritten" in intonaco("restore walls --mask masks -o masks")[2]


def test_processes_share_a_folder_even_when_one_fails(intonaco):
    Path("walls/a.png").write_text("no picture")
    launch = (
        "-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port 29731"
    )
    restore = "-m studio restore walls --mask masks -o out --model telea"
    command = [sys.executable, *launch.split(), *restore.split()]
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)}
    )
    assert done.stdout.count("Wrote") == done.stderr.count("a.png is not") == 1
    assert Path("out/b.png").exists()


def test_replay_needs_only_the_project_file(intonaco, picture):
    project = Project.create(Path("project"), Path("walls/a.png"))
    project.apply(Brush(points=[(50, 50)], radius=8, adds=(FIRST_CLASS,)))
    write_archive(project, Path("a.intonaco"))
    expected = engine.restore(picture, project.history.version.marks.to_fill(project.wall.bounds))
    Path("project").rename("gone")
    assert intonaco("replay a.intonaco -o out.png")[0] == 0
    assert (np.asarray(Image.open("out.png")) == expected).all()
    assert "never overwritten" in intonaco("replay a.intonaco -o walls/a.png")[2]


def test_evaluate_prints_a_table_and_draws_a_sheet(intonaco):
    code, said, _ = intonaco("evaluate murals walls --mask masks --no-lpips -o scores")
    rows = [[cell.strip() for cell in line.split("|")[1:4]] for line in said.splitlines()]
    assert code == 0
    assert ["swift", "0–10%", "2"] in rows
    assert ["telea", "all", "2"] in rows
    assert Image.open("scores/contact-sheet.png").width == 10 * 256


def test_detect_and_reconstruct_agree_with_python(intonaco, picture):
    assert intonaco("detect walls -o found --sensitivity 0.9")[0] == 0
    assert ((np.asarray(Image.open("found/b.png")) > 0) == engine.detect(picture, 0.9)).all()
    assert "never overwritten" in intonaco("detect walls/a.png -o walls/a.png")[2]
    assert intonaco("render-temples renders --temples 1 --views 1 --size 96")[0] == 0
    (view,) = Path("renders").glob("*/*")
    assert intonaco(f"reconstruct {view} -o rebuilt --activation swish")[0] == 0
    expected = engine.reconstruct(np.asarray(Image.open(view / "degree3.png")), "swish")
    assert (np.asarray(Image.open("rebuilt/degree3.png")) == expected).all()


def test_temples_are_evaluated_and_searched(intonaco, renders, monkeypatch):
    code, said, _ = intonaco(f"evaluate temples {renders} --no-lpips --model temples-relu -o out")
    assert code == 0 and "Table 5." in said
    assert len(Path("out/scores.csv").read_text().splitlines()) == 1 + 4 * 3 * 2
    assert Image.open("out/gains.png").width > 500
    tiny = replace(
        RECIPES["temples"], generator=Blueprint("pix2pix", (2, 2), side=32), crop=32, augment=False
    )
    monkeypatch.setitem(RECIPES, "temples", tiny)
    assert intonaco(f"search temples --data {renders} -o grid --steps 1")[0] == 0
    rows = Path("grid/search.csv").read_text().splitlines()[1:]
    assert len({row.rsplit(",", 1)[0] for row in rows}) == len(rows) == 16


def test_own_walls_train_on_from_shipped_weights_and_reach_the_studio(
    intonaco, untrained_vgg, picture, mask
):
    Path("walls/broken.jpg").write_text("no picture")
    command = (
        "train dunhuang --data walls --masks masks -o mine --steps 2 --batch 2 --activation mish"
    )
    assert "not built like" in intonaco(f"{command} --from swift")[2]
    code, said, warned = intonaco(f"{command} --from dunhuang")
    assert code == 0 and "Skipped: broken.jpg" in warned
    (name,) = own_models()
    assert name in said and name in studio_models()
    ours, shipped = (engine.restore(picture, mask, m) for m in (name, "dunhuang-mish"))
    assert "is finished" in intonaco(f"{command} --from dunhuang")[2]
    assert list(own_models()) == [name]
    assert 25 < engine.psnr(ours, shipped, mask) < 100
    assert (ours == engine.restore(picture, mask, "mine/generator.safetensors")).all()


def test_a_pack_replaces_only_its_own(intonaco):
    assert [intonaco("pack walls -o p.safetensors")[0] for _ in range(2)] == [0, 0]
    assert "--overwrite" in intonaco("pack masks -o p.safetensors")[2]
    assert intonaco("pack masks -o p.safetensors --overwrite")[0] == 0


def test_help_imports_nothing_heavy():
    check = (
        "import sys, studio.cli; print({'torch', 'gradio', 'pyvips', 'numba'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", check], cwd=ROOT, text=True).strip()
        == "set()"
    )


def test_training_imports_neither_gradio_nor_libvips():
    modules = "sys, studio.cli, engine.training.runs, engine.training.search"
    check = f"import {modules}; print({{'gradio', 'pyvips'}} & set(sys.modules))"
    assert (
        subprocess.check_output([sys.executable, "-c", check], cwd=ROOT, text=True).strip()
        == "set()"
    )
