import json
import re
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from conjucheck.errors import InputError
from conjucheck.notes import documents
from conjucheck.notes.documents import Span


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")

    def spans(text, suffix=".md", macro_files=(), encoding="utf-8"):
        path = folder / f"note{suffix}"
        path.write_bytes(text.encode(encoding))
        return documents.read(path, macro_files)

    return spans


def placed(spans):
    return [(span.line, span.text) for span in spans]


def texts(spans):
    return [span.text for span in spans]


@pytest.mark.parametrize(
    ("opening", "closing", "display"),
    [
        ("$", "$", False),
        ("$ ", " $", False),
        ("$`", "`$", False),
        (r"\(", r"\)", False),
        (r"\\(", r"\\)", False),
        ("{math}`", "`", False),
        ("$$", "$$", True),
        (r"\[", r"\]", True),
        (r"\\[", r"\\]", True),
        (r"\begin{equation*}", r"\end{equation*}", True),
        (r"\\begin{align}", r"\\end{align}", True),
        (r"\begin{alignat}{2}", r"\end{alignat}", True),
        (r"$$\begin{eqnarray}", r"\end{eqnarray}$$", True),
    ],
)
def test_delimiters(read, opening, closing, display):
    assert read(f"# Title\nSo {opening}a = b{closing}, then.") == [Span("a = b", 2, None, display)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs $5 or $10, and $a=b$ holds.", [(1, "a=b")]),
        ("From $5-$10, or 3$ and \\$4: $2x=y$", [(1, "2x=y")]),
        ("$a$$b$ $$c$$$d$", [(1, "a"), (1, "b"), (1, "c"), (1, "d")]),
        (r"$a = \text{ if $b$ } c$", [(1, r"a = \text{ if $b$ } c")]),
        ("```r\nx$a = y$b\n```\n`$c$` <!-- $d$\n-->$e$", [(5, "e")]),
        ("````\n```\n$a$\n````\n~~~{python}\n$b$\n~~~\n$c$", [(8, "c")]),
        ("```math\na\n= b\n```", [(2, "a\n= b")]),
        ("> $$\n> a\n> = b % why\n> $$", [(2, "a\n= b")]),
        ("$$\n\na = b\n\n$$\n\n$$\n\nc = d\n\n$$", [(3, "a = b"), (9, "c = d")]),
        (r"\begin{aligned}a&=b\end{aligned}", [(1, r"\begin{aligned}a&=b\end{aligned}")]),
        (r"\\[ a \\[2pt] b \\]", [(1, r"a \\[2pt] b")]),
        ("<p>$n<p$ or $n>p$</p>", [(1, "n<p"), (1, "n>p")]),
        ("$$a = b\n> 0$$", [(1, "a = b\n> 0")]),
        # Left open
        ("So $a = b and then $c = d$ too.", [(1, "a = b"), (1, "c = d")]),
        ("令$a=b然后$c=d$成立", [(1, "a=b"), (1, "c=d")]),
        ("$a = b\n\n$c = d$", [(1, "a = b"), (3, "c = d")]),
        ("$$a = b\n\nThen\n\n$$c = d$$", [(1, "a = b"), (5, "c = d")]),
        ("$$a = b\n\n$$c = d$$ $$e$$", [(1, "a = b"), (3, "c = d"), (3, "e")]),
        ("$$a = b\nand then\n$$c = d$$", [(1, "a = b"), (3, "c = d")]),
        ("Stray $$\n\n$$c = d$$", [(3, "c = d")]),
        ("\\[a = b\n\\[c = d\\]", [(1, "a = b"), (2, "c = d")]),
        ("\\begin{align}a = b\n\\begin{align}c\\end{align}", [(1, "a = b"), (2, "c")]),
    ],
)
def test_markdown(read, text, expected):
    assert placed(read(text)) == expected


@pytest.mark.parametrize(
    ("damaged", "whole"),
    [
        (r"S\_N = x^\* &lt; y &amp;= z &not", "S_N = x^* < y &= z &not"),
        (r"\\beta \\{ a \\} \\\\ \\| b \\|", r"\beta \{ a \} \\ \| b \|"),
        (r"\alpha \\beta \\{a\\} \\\\ b", r"\alpha \beta \{a\} \\ b"),
        (r"\alpha \\Ax \\\beta \\{a}", r"\alpha \\Ax \\\beta \\{a}"),
    ],
)
def test_markdown_damage_is_undone(read, damaged, whole):
    assert texts(read(f"$${damaged}$$")) == [whole]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"令 \nabla J = 0，有", [r"\nabla J = 0"]),
        (r"So we get w = X^T y, where \beta is a precision.", ["w = X^T y", r"\beta"]),
        (r"Тогда \mu = Ax + b и всё", [r"\mu = Ax + b"]),
        (r"Es gilt \hat y = Xw für alle", [r"\hat y = Xw"]),
        (r"- S = \text{the inverse of } A – B", [r"S = \text{the inverse of } A – B"]),
        ("m_N = a +\nb\n= c\nS_N = d", ["m_N = a +\nb\n= c", "S_N = d"]),
        ("X = \\begin{bmatrix}\na\n\\end{bmatrix}", ["X = \\begin{bmatrix}\na\n\\end{bmatrix}"]),
        ("Both \\(a\\) and\nS = βΦ^TΦ", ["a", "S = βΦ^TΦ"]),
        ("Plain words, at https://example.org/?a_b=c too.", []),
    ],
)
def test_pasted_text_needs_no_delimiters(read, text, expected):
    assert texts(read(text, ".txt")) == expected


def test_tex(read):
    text = r"""\newcommand{\be}{\begin{equation}} \def\ee{\end{equation}}
% $a$
5\% of \verb|$b$| \\[2pt] \\(so) $c$
\begin{verbatim}
$d$
\end{verbatim}
\be e = f % $g$
  + h \ee
\end{document} $i$"""
    assert placed(read(text, ".TeX")) == [(3, "c"), (7, "e = f  \n  + h")]


def test_rst_and_html(read):
    rst = ":math:`a`\n\n.. math::\n   :label: x\n\n   b = c\n\n   d\n\nCode::\n\n   $e$\n"
    assert placed(read(rst, ".rst")) == [(1, "a"), (6, "b = c"), (8, "d")]
    page = '<script>$a$</script>\n<p>\\(b &lt; c\\)</p>\n<script type="math/tex">d</script>'
    assert placed(read(page, ".html")) == [(2, "b < c"), (3, "d")]


def test_notebook(read):
    cells = [
        {"cell_type": "markdown", "source": r"$\newcommand{\w}{\mathbf w}$ ```"},
        {"cell_type": "code", "source": ["'$a$'"]},
        {"cell_type": "markdown", "source": ["Then\n", r"$$\w = 0$$"]},
    ]
    assert read(json.dumps({"cells": cells}), ".ipynb") == [Span(r"\mathbf w = 0", 2, 3, True)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_windows_files(read, encoding):
    assert placed(read("é\r\n$$a –\r\nb$$", encoding=encoding)) == [(2, "a –\nb")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\newcommand{\T}{^\top} $X\T X \Tr$", [r"X^\top X \Tr"]),
        (r"\newcommand\f[2][n]{#2_#1} $\f x + \f[m]{yz}$", ["x_n + yz_m"]),
        (r"\def\p(#1,#2){#2#1} \def\q#1{\beta#1} $\p(a,b) \q x$", [r"ba \beta x"]),
        (r"\DeclareMathOperator*{\tr}{tr} $\tr A$", [r"\operatorname{tr} A"]),
        (r"\DeclarePairedDelimiter\abs{|}{|} $\abs*{a}\abs[\big]b$", ["| a || b |"]),
        (r"$\a$ $\def\a{x}$ $\a$ \renewcommand{\a}{y} $\a$", ["x", "x", "y"]),
        (r"\def\a{x} \providecommand{\a}{y} \let\b=\a \def\a{z} $\a\b$", ["zx"]),
        (
            r"$\vec a$ \let\old\vec \renewcommand{\vec}[1]{\old{#1_0}} $\vec a$",
            [r"\vec a", r"\vec{a_0}"],
        ),
        (r"$\\newcommand{\\b}{\\beta}$ $\\b \\Phi$", [r"\beta \Phi"]),
        ("\\def\\a#1{(\n#1#1)} $$\\a{x\ny} =\nz$$", ["( x \nyx y) = \nz"]),
    ],
)
def test_macros(read, text, expected):
    assert texts(read(text)) == expected


def test_macro_files(read, tmp_path):
    (tmp_path / "a.sty").write_text("\\def\\a{x}\n% \\def\\a{y}")
    table = {"tex": {"macros": {"b": ["#1_#2", 2], "\\c": "#1^2"}}}
    (tmp_path / "b.json").write_text(json.dumps(table))
    files = sorted(tmp_path.iterdir())
    assert texts(read(r"$\a \b12 \c3$ \def\a{z} $\a$", macro_files=files)) == ["x 1_2 3^2", "z"]
    assert texts(documents.of_latex(r"\a = 1", files)) == ["x = 1"]


@pytest.mark.parametrize("text", ["a = b", "$a = b$", r"\[a = b\]", "$$a = b"])
def test_one_formula(text):
    assert placed(documents.of_latex(text)) == [(1, "a = b")]


@pytest.mark.parametrize(
    ("text", "suffix", "message"),
    [
        ("\\def\\a{x\\a}\n$\\a$", ".md", r"note.md, line 2: the macro \\a .* itself"),
        (r"\def\d#1{#1#1}$" + r"\d{" * 30 + "x" + "}" * 30 + "$", ".tex", "20,000 tokens"),
        ("x" * (documents.MAX_BYTES + 1), ".md", "larger than 2 MB"),
        ("PK\x03\x04\0\0", ".txt", "not a text file"),
        ("{", ".ipynb", "not valid JSON"),
        ('{"cells": [1]}', ".ipynb", "not a notebook"),
        ("", ".pdf", "not a note"),
    ],
    ids=range(7),
)
def test_refusals(read, text, suffix, message):
    with pytest.raises(InputError, match=message):
        read(text, suffix)


def test_the_hook_covers_every_suffix():
    hooks = (Path(__file__).parents[3] / ".pre-commit-hooks.yaml").read_text()
    pattern = re.search("files: (.*)", hooks)[1]
    assert all(re.search(pattern, f"a{suffix.upper()}") for suffix in documents.SUFFIXES)


MARKS = r"""$$ \[ \] \( \) \\( \\) ``` ```math <!-- --> \def\a \a #1 \let \newcommand &#10;
\begin{align} \end{align} \begin{split} \end{split} word :math: \beta .. math::"""
PIECES = [
    *"$`{}[]()%=>#\\\n\n x中",
    *MARKS.split(),
    None,  # stands for a mark that names its line
]


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(PIECES) | st.sampled_from(["$", "$$", "\n", None]), max_size=40),
    st.sampled_from([".md", ".tex", ".txt", ".rst", ".html"]),
)
def test_any_text_is_read_and_lines_point_at_it(read, pieces, suffix):
    text = ""
    for piece in pieces:
        text += piece or f" L_{text.count('\n') + 1}; "
    try:
        spans = read(text, suffix)
    except InputError:
        assert "\\a" in text
        return
    assert [span.line for span in spans] == sorted(span.line for span in spans)
    for span in spans if "\\def" not in text and "\\newcommand" not in text else ():
        for mark in re.finditer(r"L_(\d+);", span.text):
            assert span.line + span.text.count("\n", 0, mark.start()) == int(mark[1])
