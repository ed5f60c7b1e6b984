"""`conjucheck learn`: its options, and its care of the folder."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

import conjucheck
from conjucheck.cli import main
from conjucheck.lessons.folder import Folder
from conjucheck.lessons.lesson import LESSONS


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_lessons_are_added_to_a_folder_one_by_one(capsys):
    Path("course").mkdir()
    (mine := Path("course/mine.html")).write_text("mine")
    assert main(["learn", "--lesson", "coin", "--seed", "41"]) == 0
    assert str(Path("course/index.html")) in capsys.readouterr().out
    assert b"default_rng(41)" in Path("course/01-coin.html").read_bytes()
    assert b"04-gaussians.html" not in Path("course/index.html").read_bytes()

    assert main(["learn", "--lesson", "4"]) == 0
    written = {"index.html", "01-coin.html", "04-gaussians.html", "reports"}
    assert {path.name for path in Path("course").iterdir()} == {*written, mine.name}
    index = Path("course/index.html").read_bytes()
    assert index.index(b"01-coin.html") < index.index(b"04-gaussians.html")
    assert mine.read_text() == "mine"


def test_a_file_of_the_users_is_not_replaced(capsys):
    Path("index.html").write_text("my home page")
    assert main(["learn", "."]) == 2
    assert "index.html is not part of a course" in capsys.readouterr().err
    assert [path.read_text() for path in Path().iterdir()] == ["my home page"]


def test_an_edited_page_stops_all_writing():
    folder = Folder("course")
    folder.write({"a.html": "first"})
    a, b = folder.write({"a.html": "second", "b.html": "second"})
    b.write_text(b.read_text().replace("second", "my own"))
    with pytest.raises(conjucheck.InputError, match=r"b\.html has been edited"):
        folder.write({"a.html": "third", "b.html": "third"})
    assert a.read_text().startswith("second")
    assert b.read_text().startswith("my own")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--lesson kernal", "Did you mean 'kernel'?"),
        ("--lesson 99", "Unknown lesson '99'"),
        ("--seed -1", "seed must be"),
        ("file.txt", "file.txt"),
        ("--live --exercises", "not both"),
        ("--port 8000", "--port is for --live"),
        ("--family regression", "--family is for --exercises"),
        ("--exercises --svg", "--svg is for the course"),
        ("folder --live", "A folder is for"),
        ("--live --port 70000", "port must be"),
    ],
)
def test_bad_input(words, message, capsys):
    Path("file.txt").touch()
    assert main(["learn", *words.split()]) == 2
    assert message in capsys.readouterr().err
    assert list(Path().iterdir()) == [Path("file.txt")]


def test_a_port_in_use(capsys):
    pytest.importorskip("marimo")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["learn", "--live", "--port", str(taken.getsockname()[1])]) == 2
    assert "Give another --port" in capsys.readouterr().err


def test_live_without_marimo(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "marimo", None)
    assert main(["learn", "--live"]) == 2
    assert "pip install '.[live]'" in capsys.readouterr().err


def test_the_list(capsys):
    assert main(["learn", "--list"]) == 0
    assert [line.split()[1] for line in capsys.readouterr().out.splitlines()] == list(LESSONS)


def test_exercises_are_written_and_named(capsys):
    assert main(["learn", "--exercises", "--family", "beta-binomial", "--seed", "3"]) == 0
    named = [Path(line.removeprefix("Wrote ")) for line in capsys.readouterr().out.splitlines()]
    assert {path.resolve() for path in named} == set(Path.cwd().glob("exercises/**/*.*"))
    expected = conjucheck.exercises("again", family="beta-binomial", seed=3)
    assert [path.read_bytes() for path in named] == [path.read_bytes() for path in expected]


def test_help_loads_nothing_heavy():
    code = "from conjucheck.cli import main; main(['learn', '--help']); import sys; "
    code += "sys.exit(bool({'numpy', 'marimo', 'matplotlib'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
