"""What earns a mark, what does not, and what a teacher is handed."""

import csv
import json
import re

import pytest

import conjucheck
from conjucheck import cli
from conjucheck.classroom import sheet as sheets
from conjucheck.families import FAMILIES

S_N = """
import numpy as np
def S_N(S_0, beta, Phi):
    return np.linalg.inv(np.linalg.inv(S_0) + beta * Phi.T @ Phi)
"""
M_N = """
def m_N(S_N, S_0, m_0, beta, Phi, t):
    return S_N @ (np.linalg.solve(S_0, m_0) + beta * Phi.T @ t)
"""
RIGHT = S_N + M_N
ZERO_MEAN = S_N + "def m_N(S_N, beta, Phi, t):\n    return beta * S_N @ Phi.T @ t\n"
PRECISION = r"$$S_N^{-1} = S_0^{-1} + \beta \Phi^T \Phi$$" + "\n\n"
NOTE = PRECISION + r"$$m_N = S_N (S_0^{-1} m_0 + \beta \Phi^T t)$$" + "\n\n"
ISOTROPIC = r"""$$p(w) = \mathcal{N}(w \mid 0, \alpha^{-1} I)$$

$$S_N^{-1} = \alpha I + \beta \Phi^T \Phi$$

$$m_N = \beta S_N \Phi^T t$$
"""
MARKUP = "=1+1<img src=x>.py"

# Each with its verdict, its marks for S_N and m_N, and words of its remarks.
CLASS = {
    "right.py": (RIGHT, "agrees", 1, 1, ""),
    "slip.py": (S_N.replace("beta * ", "") + M_N, "disagrees", 0, 1, "No mark: S_N"),
    "half.py": (S_N, "inconclusive", 1, None, "No answer: m_N"),
    "extra.py": (RIGHT + "def phi_0(): return 0", "disagrees", 1, 1, "Also wrong: phi_0"),
    "prior.py": ('PRIOR = "zero-mean"' + ZERO_MEAN, "disagrees", 1, 0, "PRIOR is ignored"),
    "alpha.py": (S_N + "def m_N(alpha): return 0", "inconclusive", 1, 0, "takes alpha"),
    "argument.py": (S_N + "def m_N(X): return 0", "inconclusive", 1, 0, ""),
    "family.py": (
        'FAMILY = "gamma-poisson"\ndef b_N(b_0, N): return b_0 + N',
        *("inconclusive", None, None, "FAMILY is ignored"),
    ),
    "handed.py": (
        "import numpy as np\ndef S_N(S_N_inv): return np.linalg.inv(S_N_inv)" + M_N,
        *("inconclusive", 0, 1, ""),
    ),
    "itself.py": (S_N + "def m_N(m_N): return m_N", "inconclusive", 1, 0, ""),
    "library.py": ("import analytic" + RIGHT, "inconclusive", 1, 1, "imports analytic"),
    "syntax.py": ("def S_N(:", "inconclusive", None, None, "syntax.py:1: not valid Python"),
    "note.md": (NOTE, "agrees", 1, 1, ""),
    "special.md": (NOTE + ISOTROPIC, "agrees", 1, 1, ""),
    "narrow.md": (ISOTROPIC, "inconclusive", 0, 0, ""),
    "wrong.md": (NOTE.replace(r"\beta \Phi^T t", r"\Phi^T t"), "disagrees", 1, 0, ""),
    "empty.md": (PRECISION + "$$m_N = S_N S_N^{-1} m_N$$", "inconclusive", 1, 0, ""),
    "scan.pdf": ("%PDF", "inconclusive", None, None, "not supported"),
    MARKUP: ("raise ValueError('<script>')", "inconclusive", None, None, "<script>"),
}
FOLDERS = {
    "student-01/work.py": "from steps import S_N\nimport numpy as np" + M_N,
    "student-01/steps.py": S_N,
    "student-01/scan.pdf": "%PDF",
    "student-01/.ipynb_checkpoints/work.py": ZERO_MEAN,
    "student-02/one.py": RIGHT,
    "student-02/deep/other.py": ZERO_MEAN,
    "student-03/.DS_Store": "",
    "__MACOSX/right.py": "",
    "__pycache__/right.pyc": "",
    ".hidden.py": "",
}


def handed_in(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    texts = {name: text for name, (text, *_) in CLASS.items()} | FOLDERS
    return conjucheck.mark(handed_in(tmp_path_factory.mktemp("class"), texts))


def row(marks, name):
    (found,) = (each for each in marks.rows if each["submission"] == name)
    return found


@pytest.mark.parametrize("name", CLASS)
def test_a_row(marks, name):
    _, verdict, S_N, m_N, words = CLASS[name]
    found = row(marks, name)
    assert (found["verdict"], found["S_N"], found["m_N"]) == (verdict, S_N, m_N), found
    assert (found["score"], found["out of"]) == ((S_N or 0) + (m_N or 0), 2)
    assert words in found["remarks"]


def test_a_folder_is_one_submission_and_litter_is_none(marks):
    students = [f"student-0{n}" for n in (1, 2, 3)]
    assert {each["submission"] for each in marks.rows} == {*CLASS, *students}
    together, hedged, empty = (row(marks, name) for name in students)
    assert (together["verdict"], together["score"]) == ("agrees", 2)
    assert "scan.pdf: Not marked" in together["remarks"]
    assert (hedged["verdict"], hedged["m_N"]) == ("disagrees", 0)
    assert (empty["verdict"], empty["remarks"]) == ("inconclusive", "The folder is empty.")


def test_the_table_and_the_feedback(marks, tmp_path):
    marks.save(tmp_path / "marks.csv")
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        table = {line[0]: line[1:] for line in csv.reader(file)}
    assert table["submission"] == ["verdict", "score", "out of", "S_N", "m_N", "remarks"]
    assert table["half.py"] == ["inconclusive", "1", "2", "1", "", "No answer: m_N."]
    assert f"'{MARKUP}" in table
    pages = {p.stem: p.read_text() for p in (tmp_path / "marks-feedback").glob("*.html")}
    assert len(pages) == len(marks.rows)
    assert "beta is dropped" in pages["slip.py"]
    assert "right only under the prior" in pages["narrow.md"]
    assert "&lt;script&gt;" in pages[MARKUP]
    assert not re.search("<script|<img", pages[MARKUP])
    assert "slip.py" not in pages["right.py"]


@pytest.mark.parametrize("extension", [".json", ".xml", ".md", ".html"])
def test_other_formats_are_those_of_any_report(marks, tmp_path, extension):
    marks.save(path := tmp_path / f"marks{extension}")
    assert "student-02" in path.read_text()
    assert list(tmp_path.iterdir()) == [path]


def test_the_teacher_sets_the_prior_and_what_is_required(tmp_path):
    texts = {"a.py": ZERO_MEAN + "def phi_0(): return 0", "b.md": ISOTROPIC}
    marks = conjucheck.mark(handed_in(tmp_path, texts), only="m_N", prior="zero-mean-isotropic")
    assert [(r["verdict"], r["score"], r["out of"]) for r in marks.rows] == [("agrees", 1, 1)] * 2


@pytest.mark.parametrize(
    ("family", "written", "score"),
    [("unknown-noise", "unknown-noise", 4), ("unknown-noise", "regression", 0)],
)
def test_a_note_counts_for_its_own_family(tmp_path, family, written, score):
    text = "\n\n".join(f"$${line}$$" for line in FAMILIES[written].equations[:6])
    (found,) = conjucheck.mark(handed_in(tmp_path, {"a.md": text}), family=family).rows
    assert (found["score"], found["out of"]) == (score, 4)


def test_working_back_from_a_later_result_earns_nothing(tmp_path):
    text = "def a_N(dof): return dof / 2\ndef dof(): return 0"
    marks = conjucheck.mark(handed_in(tmp_path, {"a.py": text}), family="normal-gamma", only="a_N")
    assert (marks.verdict, marks.rows[0]["score"]) == ("inconclusive", 0)


def test_computed_answers_and_slips(tmp_path):
    *_, solution, key = conjucheck.exercises(tmp_path / "sheet", family="beta-binomial")
    sheet, solved = sheets.load(key), solution.read_text()
    a_N, _, mean_N = sheet.part("compute")
    slip = sheet.part("slip")[0]
    changes = {
        "rounded": f"{mean_N.variable} = {sheet.answer(mean_N):.3g}",
        "slipped": f"{a_N.variable} -= 1",
        "words": f"{a_N.variable} = 'many'",
        "line": f"{slip.variable}['line'] = 'z'",
        "guessed": f"{slip.variable}['right'] = None",
        "sheet": "SHEET = 'other'",
    }
    texts = {f"{name}.py": solved + change for name, change in changes.items()}
    marks = conjucheck.mark(handed_in(tmp_path / "class", texts), key=key)
    assert {r["submission"]: (r["verdict"], r["out of"] - r["score"]) for r in marks.rows} == {
        "rounded.py": ("agrees", 0),
        "slipped.py": ("disagrees", 1),
        "words.py": ("inconclusive", 1),
        "line.py": ("disagrees", 1),
        "guessed.py": ("inconclusive", 1),
        "sheet.py": ("inconclusive", 0),
    }
    (wrong,) = (f for f in marks.findings if (f.part, f.verdict) == ("slipped.py", "disagrees"))
    assert "the exponent a_N - 1" in wrong.hint


def test_the_command(tmp_path, monkeypatch, capsys):
    # A student's file with a module's name must not be imported in its place.
    monkeypatch.chdir(handed_in(tmp_path, {"msgspec.py": RIGHT + "open('litter', 'w')"}))
    assert cli.main(["check", "."]) == 0
    assert re.search(r"msgspec.py +agrees +2/2", capsys.readouterr().out)
    assert [path.name for path in tmp_path.iterdir()] == ["msgspec.py"]
    handed_in(tmp_path, {"b.py": ZERO_MEAN})
    assert cli.main(["check", ".", "--report", "marks.csv", "--json"]) == 1
    parts = json.loads(capsys.readouterr().out)["parts"]
    assert [part["title"] for part in parts] == ["b.py", "msgspec.py"]
    assert "1 of 2 marks" in (tmp_path / "marks-feedback" / "b.py.html").read_text()


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("empty", "holds no submission"),
        ("absent --time-limit 5", "Cannot read"),
        ("class class/a.py", "one folder"),
        ("class --only m_n", "Did you mean 'm_N'"),
        ("class --family beta", "Unknown family"),
        ("class --prior wide", "Unknown prior"),
        ("class --notation mine", "Unknown notation"),
        ("class --macros absent.tex", "absent.tex"),
        ("class --time-limit 0", "time_limit must be"),
        ("class --key empty", "not the key"),
        ("class --key class/a.py", "not the key"),
        ("class --key empty --only m_N", "give it alone"),
        ("class --mcmc", "do not apply"),
        ("class --report marks.xls", "Unknown extension"),
        ("class --report taken.csv", "taken-feedback"),
    ],
)
def test_bad_input(tmp_path, monkeypatch, capsys, words, complaint):
    texts = {"class/a.py": RIGHT, "empty/.keep": "", "taken-feedback": ""}
    monkeypatch.chdir(handed_in(tmp_path, texts))
    assert cli.main(["check", *words.split()]) == 2
    assert complaint in capsys.readouterr().err


def test_check_points_a_folder_to_mark(tmp_path):
    with pytest.raises(conjucheck.InputError, match=r"conjucheck\.mark"):
        conjucheck.check(tmp_path)
