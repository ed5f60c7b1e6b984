"""Each format is read back by a parser that is not ours."""

import csv
import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from conjucheck import InputError, Report
from conjucheck.cli import main
from conjucheck.render import csv as our_csv
from conjucheck.render import files, latex, markdown
from conjucheck.results import Plot

NASTY = r'=1+1 <b>&amp; *a* _b_ [c](d) `e` | $f$ \input{g} % # ~~h~~ ]]> ;=2 "'
GFM = MarkdownIt("commonmark").enable(["table", "strikethrough"])
STORED = Path(__file__).with_name("format_1.json")


def saved(report, path):
    report.save(path)
    return path.read_text(encoding="utf-8-sig")


def spans(source):
    return [child for token in GFM.parse(source) for child in token.children or ()]


def test_markdown_has_its_figures_beside_it(failing, tmp_path):
    source = saved(failing, tmp_path / "a (report).md")
    images = [span for span in spans(source) if span.type == "image"]
    assert len(images) == 4
    for image in images:
        root = ElementTree.parse(tmp_path / unquote(image.attrs["src"])).getroot()
        assert root.tag == "{http://www.w3.org/2000/svg}svg"
        assert image.content
    assert source.index("What failed") < source.index("S_N\\[7\\] (rejected)")


def test_markdown_keeps_users_text_as_text(saying, tmp_path):
    report = replace(saying(NASTY), listing=("```\n<b>",))
    found = spans(saved(report, tmp_path / "r.md"))
    ours = {"text", "strong_open", "strong_close", "image"}
    assert {span.type for span in found} <= ours
    assert sum(NASTY in span.content for span in found) > 10


@given(st.text(st.sampled_from("ab_1. *-+=#>[]()!`~|\\<&:$"), min_size=1, max_size=8))
def test_any_text_survives_markdown(plain):
    plain = " ".join(plain.split())
    tokens = GFM.parse(markdown.text(plain))
    assert [token.type for token in tokens[:1]] == ["paragraph_open"] * bool(plain)
    assert "".join(span.content for span in spans(markdown.text(plain))) == plain


def test_junit_counts_what_failed(failing, tmp_path):
    suite = ElementTree.fromstring(saved(failing, tmp_path / "r.xml")).find("testsuite")
    counts = [suite.get(key) for key in ("tests", "failures", "errors", "skipped")]
    assert counts == ["4", "2", "0", "1"]
    assert "Is a precision" in suite.find("testcase[@line='12']/failure").text


def test_junit_does_not_pass_a_report_that_checked_nothing(tmp_path):
    root = ElementTree.fromstring(saved(Report.of([], title="x", seed=0), tmp_path / "r.xml"))
    assert root.get("errors") == "1"


def test_junit_keeps_users_text_as_text(saying, tmp_path):
    root = ElementTree.fromstring(saved(saying(NASTY + "\0"), tmp_path / "r.xml"))
    assert root.find(".//failure").get("message") == NASTY + r"\x00"


def test_csv_has_every_number_in_full(agreeing, tmp_path):
    lines = list(csv.DictReader(saved(agreeing, tmp_path / "r.csv").splitlines()))
    expected = [row.closed_form for finding in agreeing.findings for row in finding.rows]
    assert [float(line["closed_form"]) for line in lines if line["label"]] == expected
    assert (lines[0]["route"], lines[0]["verdict"]) == ("report", "agrees")


@pytest.mark.parametrize("text", [NASTY, "+x", "-x", "@x", "\t=x", "\r=x", " =x", 'a;"=x'])
@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_becomes_a_formula(text, delimiter):
    lines = our_csv.table([["a", text]])[1:].splitlines()
    cells = [cell for line in csv.reader(lines, delimiter=delimiter) for cell in line]
    assert not [cell for cell in cells if cell.lstrip(' "\t').startswith(tuple("=+-@"))]


def test_latex_keeps_users_text_as_text():
    spelled = re.sub(r"\\text[a-z]+\{\}|\\[#$%&_{}]|\{[*[]?\}", "", latex.text(NASTY))
    assert not set(spelled) & set("\\{}$%&#_^~")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no pdflatex on the PATH")
def test_latex_compiles_with_no_package(saying, failing, tmp_path):
    failing.save(tmp_path / "a.tex")
    saying(NASTY + " β²").save(tmp_path / "b.tex")
    paper = r"\documentclass{article}\begin{document}\input{a}\input{b}\end{document}"
    (tmp_path / "paper.tex").write_text(paper)
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert run.returncode == 0, run.stdout[-1000:]


def test_a_notebook_gets_the_page_in_a_frame(saying, tmp_path):
    elements = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: elements.append((tag, dict(attributes)))
    parser.feed(saying(NASTY)._repr_html_())
    ((tag, attributes),) = elements
    assert (tag, attributes["srcdoc"]) == ("iframe", saved(saying(NASTY), tmp_path / "r.html"))


@pytest.mark.parametrize("extension", files.FORMATS)
def test_a_stored_report_of_format_1_renders(extension, tmp_path, capsys):
    """The stored file must never be written anew: it stands for what users have kept."""
    destination = tmp_path / f"r{extension}"
    assert main(["show", str(STORED), "--report", str(destination)]) == 1
    assert "DISAGREES" in capsys.readouterr().out
    assert "sampler is at fault" in destination.read_text(encoding="utf-8")


def test_a_stored_report_loses_nothing():
    import json

    def within(old, new):
        if isinstance(old, dict):
            return all(within(value, new[key]) for key, value in old.items())
        if isinstance(old, list):
            return len(old) == len(new) and all(map(within, old, new))
        return old == new

    assert within(json.loads(STORED.read_text()), json.loads(Report.load(STORED).to_json()))


def test_a_damaged_figure_is_named(agreeing, tmp_path):
    report = replace(agreeing, plots=(Plot(kind="ecdf", title="The shape", data={}),))
    with pytest.raises(InputError, match="'The shape' are damaged"):
        report.save(tmp_path / "r.html")


def test_a_report_is_not_written_over_its_input(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("notes.md").write_text(note := "$w = (X^T X)^{-1} X^T y$")
    assert main(["check", "notes.md", "--report", "./notes.md"]) == 2
    assert Path("notes.md").read_text() == note
    assert "is an input" in capsys.readouterr().err


@pytest.mark.parametrize("width", [390, 1100])
def test_the_page_works_in_a_browser(width, tab, tmp_path):
    Report.load(STORED).save(tmp_path / "r.html")
    tab.page.set_viewport_size({"width": width, "height": 800})
    tab.page.goto((tmp_path / "r.html").as_uri())
    line = tab.page.locator("figure path[style*='--exact']").first

    def colour(scheme):
        tab.page.emulate_media(color_scheme=scheme)
        return line.evaluate("each => getComputedStyle(each).stroke")

    assert colour("light") != colour("dark")
    assert (tab.network, tab.errors, tab.scrolls_sideways) == ([], [], False)


def test_a_long_table_unfolds_in_a_browser(agreeing, tab, tmp_path):
    agreeing.save(tmp_path / "r.html")
    tab.page.goto((tmp_path / "r.html").as_uri())
    rows = tab.page.locator("tbody tr:visible")
    before = rows.count()
    tab.page.get_by_text("All 55 rows").click()
    assert rows.count() == before - 4 + 55
