import errno
import os
import tempfile
from pathlib import Path
from unittest import mock

import pytest

from ferment import FermentError
from ferment.util import files
from ferment.util.files import atomic_write
from ferment.util.locks import claim
from tests.support import cli


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    path = tmp_path / "kept.rle"
    path.write_text("old")
    with pytest.raises(FermentError, match="kept.rle: cannot write: No space"), atomic_write(path) as file:
        file.write(b"half")
        raise OSError(28, "No space left on device")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_writing_through_a_link_keeps_the_link_and_the_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    with atomic_write(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_file_in_use_is_tried_again_and_then_saved_beside(tmp_path, monkeypatch):
    path, real, refusals = tmp_path / "run.csv", Path.replace, [2]

    def replace_as_windows_does(scratch, target):
        if target == path and refusals[0]:
            refusals[0] -= 1
            raise PermissionError(13, "Access is denied")
        return real(scratch, target)

    monkeypatch.setattr(Path, "replace", replace_as_windows_does)
    monkeypatch.setattr(files, "RETRY_PAUSES", (0, 0, 0))
    with atomic_write(path) as file:
        file.write(b"old")
    refusals[0] = 999
    result = cli("run", "glider", "--steps", 2, "--stats", path, "--checkpoint", tmp_path / "c.ferment")
    assert (result.status, result.err.count("It is saved as run-2.csv"), path.read_text()) == (0, 1, "old")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["c.ferment", "run-2.csv", "run.csv"]
    assert len((tmp_path / "run-2.csv").read_text().splitlines()) == 4


def test_leftovers_of_the_dead_are_removed_and_those_of_the_living_are_not(tmp_path):
    for name in (".ferment-0123abcd.gif", ".ferment-0123abcd.lock", ".ferment-notes.txt"):
        (tmp_path / name).touch()
    with atomic_write(tmp_path / "slow.rle") as file, claim(tmp_path / "other.rle"):
        file.write(b"o!")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".ferment-notes.txt", "slow.rle"]


def test_a_disk_with_no_locks_can_still_be_written(tmp_path, monkeypatch):
    monkeypatch.setattr("fcntl.flock", mock.Mock(side_effect=OSError(errno.ENOLCK, "No locks available")))
    with atomic_write(tmp_path / "a.rle") as file, claim(tmp_path / "a.rle"):
        file.write(b"o!")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.rle", "o!")]


def test_a_forbidden_folder_is_tried_once(tmp_path, monkeypatch):
    """On Windows, `tempfile` takes this error for a name that is taken."""
    monkeypatch.setattr(os, "open", refusal := mock.Mock(side_effect=PermissionError(13, "Access is denied")))
    monkeypatch.setattr(tempfile, "TemporaryFile", None)
    with pytest.raises(FermentError, match="cannot write in this folder: Access is denied"):
        files.require_writable(tmp_path / "a.rle")
    assert refusal.call_count == 1
