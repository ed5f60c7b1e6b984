"""A report as LaTeX tables, to `\\input` into a paper. They need no package."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import batched

from conjucheck.render import grids, tables, wording
from conjucheck.results import Result

_ROWS = 40  # in one tabular, which cannot break across pages
_FINDINGS = 10
_LINE = 80  # characters
_SPELLED = {char: f"\\{char}" for char in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line break it would open an optional argument, as a star would act
    "*": "{*}",
    "-": "-{}",
    '"': "''",
    "±": r"$\pm$",
    "²": "$^2$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "−": "$-$",
}
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split()


def render(result: Result) -> str:
    blocks = [*_blocks(result), *(b for part in wording.parts(result) for b in _blocks(part))]
    repeat = f"Seed {result.seed}. " + ", ".join(f"{k} {v}" for k, v in result.versions.items())
    blocks.append(rf"\noindent{{\small {text(repeat)}.}}")
    if result.command:
        blocks.append(rf"\noindent{{\small\ttfamily {text(result.command)}}}")
    return "\n\n".join(blocks) + "\n"


def text(plain: str) -> str:
    """Nothing in the result acts as a command."""
    return "".join(map(_character, " ".join(wording.printable(plain).split())))


def _character(char: str) -> str:
    kind, _, letter = unicodedata.name(char, "").rpartition(" LETTER ")
    letter = letter.replace("LAMDA", "LAMBDA")
    if kind == "GREEK SMALL" and letter.isalpha() and letter != "OMICRON":
        return f"$\\{letter.lower()}$"
    if kind == "GREEK CAPITAL" and letter.capitalize() in _CAPITALS:
        return f"$\\{letter.capitalize()}$"
    return _SPELLED.get(char, char)


def _blocks(result: Result) -> Iterator[str]:
    heading = text(f"{result.title}: {result.verdict}.")
    yield rf"\noindent\textbf{{{heading}}} {text(result.summary)}"
    if result.parts:
        yield from _grid(grids.cells(overview := wording.overview(result)), overview.title)
        return
    named = list(zip(result.findings, wording.names(result), strict=True))
    lines = [
        [name, f.verdict, " ".join(filter(None, [wording.location(f), f.message, f.hint]))]
        for f, name in named
        if f.verdict != "skipped"
    ]
    paragraphs = r"p{.2\linewidth}lp{.5\linewidth}"
    yield from _grid([["quantity", "verdict", "finding"], *lines], "", paragraphs, _FINDINGS)
    for finding, name in named:
        if finding.rows:
            yield from _grid(tables.cells(finding.rows), name)
    for table in result.tables:
        yield from _grid(grids.cells(table), table.title)


def _grid(
    cells: Sequence[Sequence[str]], title: str, columns: str = "", most: int = _ROWS
) -> Iterator[str]:
    def cell(plain: str) -> str:
        number = plain[:1] == "-" and plain[1:2].isdigit()
        return f"$-${text(plain[1:])}" if number else text(plain)

    heading, *body = (" & ".join(map(cell, row)) + r" \\" for row in cells)
    width = len(cells[0])
    top = [rf"\multicolumn{{{width}}}{{l}}{{\textbf{{{text(title)}}}}} \\"] if title else []
    sizes = [max(map(len, column)) + 2 for column in zip(*cells, strict=True)]
    if not columns and sum(sizes) > _LINE:  # its cells must wrap
        shares = [min(size, 40) ** 0.7 for size in sizes]
        columns = "".join(
            rf"p{{\dimexpr{s / sum(shares):.3f}\linewidth-2\tabcolsep}}" for s in shares
        )
        most = _FINDINGS
    opening = rf"\begin{{tabular}}{{{columns or 'l' + 'r' * (width - 1)}}}"
    for rows in batched(body, most):
        lines = [opening, *top, r"\hline", heading, r"\hline", *rows, r"\hline", r"\end{tabular}"]
        yield "\n".join([r"\begin{center}\small", *lines, r"\end{center}"])
