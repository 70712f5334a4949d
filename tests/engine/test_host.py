"""The library leaves the process that imports it as it was."""

import os
import subprocess
import sys

import numpy as np
import psutil
import pytest
import pyvips
from PIL import Image

import engine
from engine import scratch

USE = """
import ctypes, gc, logging, os, signal, sys, tempfile, warnings
import cv2, numba, numpy as np, pyvips, threadpoolctl, torch  # what they do on import is theirs
from PIL import Image

def settings():
    return {
        "environment": dict(os.environ),
        "libvips": (pyvips.cache_get_max(), pyvips.cache_get_max_mem(), pyvips.concurrency_get()),
        "threads": (torch.get_num_threads(), cv2.getNumThreads()),
        "torch": (torch.is_grad_enabled(), torch.get_default_dtype()),
        "random": (torch.get_rng_state().tolist(), np.random.get_state()[1].tolist()),
        "python": (gc.get_threshold(), tempfile.gettempdir(), list(logging.root.handlers)),
        "signals": [signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)],
        "pillow": Image.MAX_IMAGE_PIXELS,
    }

class Watched(ctypes.CDLL):
    def __getattr__(self, name):
        assert name != "mallopt"
        return super().__getattr__(name)

ctypes.CDLL, before = Watched, settings()
import engine
picture = np.random.default_rng(0).integers(256, size=(64, 64, 3), dtype=np.uint8)
engine.restore(picture, np.eye(64, dtype=bool), device="cpu", precision="fp32", workers=2)
engine.detect(picture)
engine.reconstruct(picture)
print([name for name, value in settings().items() if value != before[name]])
"""


def said(code, **options):
    return subprocess.check_output([sys.executable, "-c", code], text=True, **options).strip()


def test_importing_and_using_the_engine_changes_no_setting():
    assert said(USE) == "[]"


def test_a_command_tunes_its_own_process():
    command = "from studio.cli import app; app(['models'], standalone_mode=False)"
    assert said(f"{command}; import pyvips; print(pyvips.cache_get_max())").endswith("\n0")


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs Linux")
def test_only_the_cores_that_the_process_may_use_are_counted():
    pin = "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])"
    assert said(f"{pin}; from engine.progress import CORES; print(CORES)") == "1"


@pytest.mark.parametrize("suffix", ["png", "tif", "jpg"])
def test_with_libvips_cache_on_no_file_stays_open_or_is_remembered(tmp_path, frieze, suffix):
    before, mask = pyvips.cache_get_max(), np.zeros((96, 96), bool)
    mask[40:44] = True
    Image.fromarray(mask).save(tmp_path / "mask.png")
    wall, open_before = tmp_path / f"wall.{suffix}", len(psutil.Process().open_files())
    pyvips.cache_set_max(100)
    try:
        for top in (0, 200):
            Image.fromarray(frieze[top : top + 96, :96]).save(wall)
            path, _ = engine.restore_file(
                wall, tmp_path / "mask.png", model="telea", overwrite=True
            )
            with Image.open(path) as restored, Image.open(wall) as original:
                assert np.abs(np.asarray(restored, int) - original)[~mask].max() <= 2
        assert len(psutil.Process().open_files()) <= open_before
    finally:
        pyvips.cache_set_max(before)


def test_filling_a_folder_does_not_list_it_for_every_draft(tmp_path, monkeypatch):
    listed, listdir = [], os.listdir
    monkeypatch.setattr(os, "listdir", lambda folder: listed.extend(n := listdir(folder)) or n)
    for number in range(1000):
        scratch.draft_beside(path := tmp_path / f"{number}.png")
        path.touch()
    assert 0 < len(listed) < 1000 * scratch.NAMES_LISTED_A_DRAFT
