import json
import tempfile
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import limits
from engine.errors import InputError
from engine.projects.archive import read_archive
from engine.projects.open_project import OpenProject
from engine.projects.project import JOURNAL, MANIFEST

STORED = sorted((Path(__file__).parents[2] / "stored").glob("*.intonaco"))
ODD = [None, -1, 0, 1e6, 10**30, "", "AAAA", "eJwDAAAAAAE=", "../x", "/dev/zero", [], [[0, 0]], {}]


def opens_or_is_explained(write):
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch, "file"))
        with suppress(InputError):
            project = read_archive(Path(scratch, "file"), Path(scratch, "project"))
            OpenProject(project).fill(project.history.version)
        assert {path.name for path in Path(scratch).iterdir()} <= {"file", "project"}


def rewritten(stored, changes):
    def write(path):
        with ZipFile(stored) as old, ZipFile(path, "w", ZIP_DEFLATED) as new:
            for name, content in ({n: old.read(n) for n in old.namelist()} | changes).items():
                new.writestr(name, content)

    return write


@settings(max_examples=120)
@given(
    st.sampled_from(STORED),
    st.lists(st.tuples(st.integers(-400, 300), st.integers(0, 255)), min_size=1, max_size=4),
)
def test_damaged_bytes(stored, damage):
    content = bytearray(stored.read_bytes())
    for place, byte in damage:  # the zip's own records are at its ends
        content[place] = byte
    opens_or_is_explained(lambda path: path.write_bytes(content))


@settings(max_examples=150)
@given(st.sampled_from(STORED), st.sampled_from([JOURNAL, JOURNAL, MANIFEST]), st.data())
def test_odd_values_in_any_field(stored, member, data):
    def spoilt(value):
        keys = (
            list(value if isinstance(value, dict) else range(len(value)))
            if isinstance(value, dict | list)
            else []
        )
        if not keys:
            return data.draw(st.sampled_from(ODD))
        key = data.draw(st.sampled_from([k for k in keys if k not in ("id", "kind")] or keys))
        value[key] = spoilt(value[key])
        return value

    with ZipFile(stored) as archive:
        text = archive.read(member)
    records = spoilt(
        [json.loads(line) for line in (text.splitlines() if member == JOURNAL else [text])]
    )
    opens_or_is_explained(
        rewritten(stored, {member: "".join(json.dumps(r) + "\n" for r in records)})
    )


def test_a_bomb_is_refused_before_it_is_unpacked(tmp_path):
    rewritten(STORED[0], {JOURNAL: bytes(31 * limits.MB)})(tmp_path / "bomb")
    with pytest.raises(InputError, match="30 MB of edits"):
        read_archive(tmp_path / "bomb", tmp_path / "project", limits.HOSTED)
    assert [path.name for path in tmp_path.iterdir()] == ["bomb"]
