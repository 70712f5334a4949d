"""A run that is stopped leaves the old result, and nothing else."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from engine.scratch import scratch_folder
from tests.studio.server import ROOT

# The command signals itself as libvips starts to write, or where no exception can be raised.
# It fills nothing, so as not to load torch.
STOPPED_RUN = """
import os, signal, sys, time, weakref, pyvips, engine.murals.api as api, studio.cli
number, in_finalizer, save = int(sys.argv.pop()), sys.argv.pop() == "True", pyvips.Image.pngsave
def fill_of(wall, *_):
    if in_finalizer:
        weakref.finalize(set(), signal.raise_signal, number)
        for _ in range(1000):
            time.sleep(0.01)
    return api.Fill(wall, {})
def signalled(*arguments, **options):
    in_finalizer or os.kill(os.getpid(), number)
    save(*arguments, **options)
api.fill_of, pyvips.Image.pngsave = fill_of, signalled
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
studio.cli.main()
"""
RESTORE = "restore walls/a.png --mask masks/a.png -o out/a.png --model telea"


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    return tmp_path / "tmp"


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(
    ("name", "in_finalizer"),
    [*((name, False) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGKILL")), ("SIGTERM", True)],
)
def test_a_signal_stops_the_run(intonaco, scratch, name, in_finalizer):
    assert intonaco(RESTORE)[0] == 0
    earlier, number = Path("out/a.png").read_bytes(), signal.Signals[name].value
    command = [sys.executable, "-c", STOPPED_RUN, *RESTORE.split(), str(in_finalizer), str(number)]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (done.stdout, done.stderr.strip()) == ("", "")
    assert done.returncode == (-number if name == "SIGKILL" else 128 + number)
    assert Path("out/a.png").read_bytes() == earlier
    if name == "SIGKILL":
        assert list(Path("out").glob(".*.part"))
        assert intonaco(RESTORE)[0] == 0
    assert [*Path("out").iterdir(), *scratch.iterdir()] == [Path("out/a.png")]


def test_only_a_dead_process_has_its_scratch_swept(intonaco, scratch):
    with subprocess.Popen([sys.executable, "-c", ""]) as dead:
        pass
    with scratch_folder() as own:
        ours, parent, gone = (
            Path(own.replace(f"-{os.getpid()}-", f"-{pid}-"))
            for pid in (os.getpid(), os.getppid(), dead.pid)
        )
        users = scratch / "download.part"
        for path in (parent, gone, users):
            path.touch()
        assert intonaco(RESTORE)[0] == 0
        assert set(scratch.iterdir()) == {ours, parent, users}


@pytest.mark.parametrize("suffix", ["png", "tif", "jpg", "webp"])
def test_no_scratch_file_is_open_when_it_is_moved_or_removed(
    intonaco, scratch, monkeypatch, suffix
):
    """Windows would refuse."""
    in_use = []

    def watching(change):
        def watched(path, *arguments, **options):
            names = {Path(file.path).name for file in psutil.Process().open_files()}
            in_use.extend({Path(path).name} & names)
            return change(path, *arguments, **options)

        return watched

    for name in ("unlink", "replace"):
        monkeypatch.setattr(os, name, watching(getattr(os, name)))
    assert intonaco(RESTORE.replace("out/a.png", f"out/a.{suffix}"))[0] == 0
    assert (in_use, list(scratch.iterdir())) == ([], [])
