"""What a teacher meets on marking real work, and marking it again."""

import shutil
from pathlib import Path

import pytest

import conjucheck
from conjucheck.cli import main

MARK = ["check", "in", "--key", "ex", "--report"]


@pytest.fixture
def solution(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    solved = conjucheck.exercises("ex")[3]
    Path("in").mkdir()
    shutil.copy(solved, "in/a.py")
    return Path(solved).read_text()


def test_a_slip_costs_its_own_mark(solution):
    Path("in/b.py").write_text(solution.replace("answer_8 = ", "answer_8 = [[1]] / 3  # "))
    Path("in/c.py").write_text(f"{solution}answer_10 = str(answer_10)")
    Path("in/d.md").write_text(r"$S_N^{-1} = S_0^{-1} + \beta \Phi^T \Phi$ and $S_N = 2 S_0$")
    a, b, c, d = conjucheck.mark("in", key="ex").rows
    assert (b["score"], c["score"]) == (a["score"] - 1, a["score"])
    assert (d["S_N_inv"], d["S_N"]) == (1, 0)


@pytest.mark.parametrize("name", ["in/b.md", "ex/key/key.json"])
def test_the_marks_replace_no_submission_and_no_key(solution, name):
    Path("in/b.md").write_text("mine")
    before = Path(name).read_bytes()
    assert main([*MARK, name]) == 2
    assert Path(name).read_bytes() == before


def test_marking_again_keeps_edits_and_drops_stale_pages(solution, capsys):
    Path("in/b.py").write_text(solution)
    assert main([*MARK, "in/marks.csv"]) == 0
    Path("in/b.py").unlink()
    assert main([*MARK, "in/marks.csv"]) == 0
    assert [page.name for page in Path("in/marks-feedback").glob("*.html")] == ["a.py.html"]
    assert len(conjucheck.mark("in", key="ex").rows) == 1

    Path("in/marks.csv").write_text("corrected")
    assert main([*MARK, "in/marks.csv"]) == 2
    assert "has been edited" in capsys.readouterr().err
    assert Path("in/marks.csv").read_text() == "corrected"
