import errno
import os
from pathlib import Path

import pytest

from conjucheck.errors import InputError
from conjucheck.render import check_destination


def test_save_makes_folders_and_an_ordinary_file(agreeing, tmp_path):
    path = tmp_path / "new" / "folder" / "report.JSON"
    agreeing.save(str(path))
    (tmp_path / "ordinary").touch()
    assert list(path.parent.iterdir()) == [path]
    assert path.stat().st_mode == (tmp_path / "ordinary").stat().st_mode


def test_save_keeps_a_link_and_the_permissions_of_its_file(agreeing, tmp_path):
    private, link = tmp_path / "private.json", tmp_path / "link.json"
    private.touch(mode=0o600)
    link.symlink_to(private)
    agreeing.save(link)
    assert private.read_text() == agreeing.to_json()
    assert private.stat().st_mode & 0o777 == 0o600


def test_a_failed_write_leaves_the_old_file(agreeing, tmp_path, monkeypatch):
    def fill_the_disk(self, content):
        self.write_text("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = tmp_path / "report.json"
    path.write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        agreeing.save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("report.htm", r"Did you mean '\.html'"),
        ("report", r"\.html, \.json"),
        ("folder.json", "is a folder"),
        ("file/inside/report.json", "Not a directory"),
        ("x" * 300 + ".json", "too long"),
        ("nul\0.json", "null"),
    ],
    ids=["extension", "no extension", "folder", "under a file", "long", "null"],
)
def test_a_bad_destination_is_refused_before_and_after_the_run(name, cause, agreeing, tmp_path):
    (tmp_path / "folder.json").mkdir()
    (tmp_path / "file").touch()
    for attempt in (check_destination, agreeing.save):
        with pytest.raises(InputError, match=cause):
            attempt(tmp_path / name)


def test_checking_a_destination_writes_nothing(tmp_path):
    check_destination(tmp_path / "new" / "report.html")
    assert not list(tmp_path.iterdir())
