import io
import re
from dataclasses import replace

import pytest
from rich.console import Console

from conjucheck.render import html, mathml, terminal
from conjucheck.report import Report
from conjucheck.results import Counterexample, Finding

LONG = "w_ML is a 2 by 3 matrix, where a vector of 2 is needed" + ", and so on" * 10 + "."


def finding(line, verdict, quantity, formula, message, **more):
    place = {"route": "formula", "file": "note.md", "line": line}
    return Finding(
        quantity=quantity, verdict=verdict, formula=formula, message=message, **place, **more
    )


FINDINGS = (
    finding(30, "agrees", "m_N", r"m_N = \beta S_N \Phi^T t", "Right.", hint="Under m_0 = 0."),
    finding(
        26,
        "disagrees",
        "w_ML",
        "w_{ML} =\n(\\Phi^T \\Phi)^{-1} \\Phi^T",
        LONG,
        hint="Is t missing?",
        correction=r"w_{ML} = (\Phi^T \Phi)^{-1} \Phi^T t",
        counterexample=Counterexample(problem="N = 3", inputs={}, expected=1.0, observed=2.0),
    ),
    finding(9, "agrees", "S_N", r"S_N^{-1} = \alpha I + \beta \Phi^T \Phi", "Right."),
    finding(12, "inconclusive", "sigma2_N", r"\sigma_N^2 = \oops", "It cannot be read."),
    finding(3, "skipped", "y", "y = f(x)", "f is unknown."),
    finding(2, "skipped", "z", "z = g(x)", "g is unknown."),
)


def report(findings=FINDINGS):
    return Report(title="note.md", verdict="disagrees", summary="One.", findings=findings, seed=0)


def test_the_terminal_reads_like_a_linter():
    assert terminal.render(report()).splitlines()[3:-2] == [
        "note.md:12: It cannot be read.",
        "  sigma2_N inconclusive (formula check)",
        r"  Formula: \sigma_N^2 = \oops",
        "",
        f"note.md:26: {LONG}",
        "  w_ML disagrees (formula check)",
        r"  Formula: w_{ML} = (\Phi^T \Phi)^{-1} \Phi^T",
        "  Hint: Is t missing?",
        r"  Correction: w_{ML} = (\Phi^T \Phi)^{-1} \Phi^T t",
        "  Counterexample: N = 3",
        "    expected 1    observed 2",
        "    They differ by 1.",
        "",
        "S_N  agrees  note.md:9",
        "m_N  agrees  note.md:30",
        "  Hint: Under m_0 = 0.",
        "",
        "Skipped: 2 formulas. --verbose gives the reasons.",
    ]


def test_verbose_lists_the_skipped():
    console = Console(file=io.StringIO(), width=100)
    terminal.show(report(), console, verbose=True)
    places = re.findall(r"^note.md:(\d+): ", console.file.getvalue(), re.M)
    assert places == ["12", "26", "2", "3", "9", "30"]


def test_a_notebook_is_ordered_by_cell():
    findings = tuple(
        replace(FINDINGS[3], file="a.ipynb", cell=cell, line=line)
        for cell, line in ((10, 1), (3, 2))
    )
    places = re.findall(r"^(a.ipynb.*): It", terminal.render(report(findings)), re.M)
    assert places == ["a.ipynb:cell 3:2", "a.ipynb:cell 10:1"]


def test_a_formula_in_python_gets_the_same_first_line():
    wrong = replace(FINDINGS[3], file="mine.py", formula=None)
    assert "\nmine.py:12: It cannot be read.\n" in terminal.render(report((wrong,)))


def test_the_page_typesets_in_order_and_folds_the_skipped():
    failures, listing = html.render(report()).split("as they were read")
    shown, folded = listing.split("<details>")
    assert re.findall(r"note.md:(\d+)", shown) == ["9", "12", "26", "30"]
    assert re.findall(r"note.md:(\d+)", folded) == ["2", "3"]
    assert [part.count("<math") for part in (failures, shown, folded)] == [2, 3, 2]
    assert r"\sigma_N^2 = \oops</code>" in shown


@pytest.mark.parametrize(
    "latex",
    [
        r"a &= b \tag{3.5} \\ &= c \label{eq:c} \nonumber",
        r"\begin{split} a &= {1 \over 2} \end{split}",
        r"\begin{bmatrix} a & b \\ c & d \end{bmatrix}",
        r"{\bf x}^\intercal \pmb\Phi – \mbox{const} < \widetilde w",
    ],
)
def test_what_notes_write_is_typeset(latex):
    assert mathml.typeset(latex).startswith("<math")


@pytest.mark.parametrize(
    "latex",
    [
        "</math><script>x</script>",
        r"\text{<script>}",
        r"\operatorname{<script>}",
        r"\oops </code><script>",
        r'\eqref{"><script>}',
        r"\href{javascript:x}{y}",
        r'\color{"><script>}x',
        "\x1b\ud800",
        "x^{" * 9000 + "}" * 9000,
        "{" * mathml.MAX_CHARACTERS,
    ],
    ids=lambda latex: ascii(latex[:20]),
)
def test_a_formula_brings_no_markup_of_its_own(latex):
    markup = mathml.typeset(latex)
    assert markup.isprintable()
    assert all(tag == "code" or tag[0] == "m" for tag in re.findall(r"</?(\w*)", markup))
