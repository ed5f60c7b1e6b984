"""A report as Markdown with SVG figures, as code hosts show it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from urllib.parse import quote

from conjucheck.render import figures, grids, svg, tables, terminal, wording
from conjucheck.results import Finding, Result

_ACTIVE = re.compile(r"[\\`*\[\]<>|#~&$!@]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)]")
_SIGNS = {"agrees": "✓", "disagrees": "✗", "inconclusive": "?", "skipped": "–"}
_ROWS = 10  # of a longer table the worst are shown


def render(result: Result, stem: str) -> tuple[str, dict[str, str]]:
    """The page, and its figures by their paths beside it."""
    page = _Page(f"{stem}-figures")
    return "\n\n".join(page.blocks(result)) + "\n", page.figures


def text(plain: str) -> str:
    """One line in which nothing is markup."""
    return _ACTIVE.sub(r"\\\g<0>", " ".join(wording.printable(plain).split()))


class _Page:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.figures: dict[str, str] = {}

    def blocks(self, result: Result) -> Iterator[str]:
        yield f"# {text(result.title)}"
        yield _verdict(result)
        if resolution := wording.resolution(result.resolution):
            errors = ", ".join(f"{size} {where}" for where, size in resolution.items())
            yield f"The smallest errors that this run would catch: {errors}."
        if result.parts:
            yield _table(grids.cells(wording.overview(result)))
        if failures := wording.failures(result):
            yield "## What failed" if result.verdict == "disagrees" else "## What is unsettled"
            for finding in failures:
                yield from _failure(finding, result)
        if result.parts:
            for part in wording.parts(result):
                yield from self.part(part)
        else:
            yield from self.details(result)
        yield "## To repeat the run"
        if result.command:
            yield _fenced(result.command, "sh")
        for pairs in ({"seed": result.seed, **result.settings}, result.versions):
            yield text(", ".join(f"{k} {wording.setting(v)}" for k, v in pairs.items()))

    def part(self, part: Result) -> Iterator[str]:
        """One that agrees gets its formulas and one figure."""
        yield f"## {text(part.title)}"
        yield _verdict(part)
        yield from _tested(part)
        brief = replace(part, plots=part.plots[:1], findings=())
        yield from self.pictures(brief if part.verdict == "agrees" else part)

    def details(self, result: Result) -> Iterator[str]:
        if tested := list(_tested(result)):
            yield from ("## What was tested", *tested)
        named = list(zip(result.findings, wording.names(result), strict=True))
        tabled = [(finding, name) for finding, name in named if finding.rows]
        if tabled or result.tables:
            yield "## The numbers"
        for finding, name in tabled:
            rows = tables.worst(finding.rows, _ROWS)
            share = f" (the worst {len(rows)} of {len(finding.rows):,})"
            yield f"**{text(name)}** {finding.verdict}" + share * (len(rows) < len(finding.rows))
            yield _table(tables.cells(rows))
        for table in result.tables:
            yield from (f"**{text(table.title)}**", _table(grids.cells(table)))
        if pictures := list(self.pictures(result)):
            yield from ("## Figures", *pictures)
        rest = [
            [
                name,
                f"{_SIGNS[f.verdict]} {f.verdict}",
                wording.location(f) or wording.ROUTES[f.route],
                " ".join(filter(None, [f.message, f.hint])),
            ]
            for f, name in named
            if not f.rows and f.verdict in ("agrees", "skipped")
        ]
        if rest:
            yield "## Other checks"
            yield _table([["quantity", "verdict", "where", "finding"], *rest], numeric=False)
        if result.chains:
            health = ", ".join(f"{k} {v}" for k, v in wording.health(result.chains).items())
            yield from ("## Chain health", text(f"{health}; {wording.sampling(result.chains)}."))

    def pictures(self, result: Result) -> Iterator[str]:
        for picture in figures.pictures(result, count()):
            path = f"{self.folder}/{len(self.figures) + 1}.svg"
            self.figures[path] = svg.standalone(picture.svg)
            yield f"![{text(picture.alt)}]({quote(path, errors='surrogateescape')})"
            yield f"**{text(picture.title.removesuffix('.'))}.** {text(picture.caption)}"


def _verdict(result: Result) -> str:
    return f"**{_SIGNS[result.verdict]} {result.verdict.capitalize()}.** {text(result.summary)}"


def _tested(result: Result) -> Iterator[str]:
    if result.description:
        yield text(result.description)
    if result.equations:
        yield _math(result.equations)
    if result.listing:
        yield _fenced("\n".join(result.listing).rstrip())


def _failure(finding: Finding, result: Result) -> Iterator[str]:
    place = wording.location(finding) or wording.ROUTES[finding.route]
    yield f"### {text(f'{wording.name(finding, result)} {finding.verdict} ({place})')}"
    if finding.formula:
        yield _math([finding.formula])
    yield text(finding.message)
    if finding.hint:
        yield f"**Hint:** {text(finding.hint)}"
    if finding.correction:
        yield from ("**Correction:**", _math([finding.correction]))
    if finding.counterexample:
        yield _fenced(terminal.counterexample(finding.counterexample))


def _math(lines: Iterable[str]) -> str:
    body = " \\\\\n".join(lines).replace(r"\operatorname", r"\mathrm")  # which GitHub refuses
    return _fenced(f"\\begin{{gathered}}\n{body}\n\\end{{gathered}}", "math")


def _fenced(body: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{fence}{language}\n{wording.printable(body)}\n{fence}"


def _table(cells: Sequence[Sequence[str]], numeric: bool = True) -> str:
    def cell(plain: str) -> str:
        return text(f".{plain}")[1:]  # no cell starts a line, so a sign needs no escape

    heading, *body = (f"| {' | '.join(map(cell, row))} |" for row in cells)
    rule = "|---|" + ("--:|" if numeric else "---|") * (len(cells[0]) - 1)
    return "\n".join([heading, rule, *body])
