"""A report on a terminal: the verdict, what failed, and a screenful of numbers."""

import io
import unicodedata
from collections.abc import Iterator
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from conjucheck.render import counterexamples, grids, tables, wording
from conjucheck.render.counterexamples import Block
from conjucheck.results import Counterexample, Finding, Outcome, Result, Row, Table

_STYLES: dict[Outcome, str] = {
    "agrees": "bold green",
    "disagrees": "bold red",
    "inconclusive": "bold yellow",
    "skipped": "bold",
}
_ROWS = 18  # shared among the findings of the compact view
_FEWEST_ROWS = 2
_WIDEST_LABEL = 32  # a longer one shifts its own row only
_GUTTER = "    "
_SHORT = 16  # lines: after more, the verdict may have scrolled away
_ASCII = {"±": "+-", "²": "^2", "×": "x", "−": "-", "–": "-", "≤": "<=", "≥": ">="}


def show(result: Result, console: Console | None = None, verbose: bool = False) -> None:
    """Print `result`; with `verbose`, every row and every message."""
    console = console or Console()
    lines = _Page(result, console, verbose).lines()
    console.print(Text("\n").join(lines), soft_wrap=True)


def render(result: Result) -> str:
    """What `show` prints on 100 columns, without colour."""
    console = Console(file=io.StringIO(), width=100)
    return "\n".join(line.plain for line in _Page(result, console, verbose=False).lines())


def counterexample(example: Counterexample) -> str:
    """The same for one counterexample."""
    lines = Sheet(Console(file=io.StringIO(), width=100)).counterexample(example)
    return "\n".join(line.plain[2:] for line in lines)


class Sheet:
    """Lays out lines. Every string goes through `text`, so none is read as markup."""

    def __init__(self, console: Console) -> None:
        self.console = console

    def grid(self, table: Table) -> Iterator[Text]:
        yield from self.wrap(self.text(table.title, "bold"))
        yield from map(self.text, grids.lines(table))

    def note(self, label: str, body: str) -> Iterator[Text]:
        yield from self.wrap(self.text(f"{label}: ", "bold"), self.text(body))

    def wrap(self, *parts: Text, indent: int = 0) -> Iterator[Text]:
        width = max(self.console.width - indent, 1)
        for line in Text.assemble(*parts).wrap(self.console, width):
            line.rstrip()
            yield Text.assemble(" " * indent, line)

    def text(self, string: str, style: str = "") -> Text:
        return Text.assemble((self.encodable(string), style))

    def encodable(self, string: str) -> str:
        """`string` in printable characters that the terminal's encoding has."""
        encoding = self.console.encoding
        return "".join(
            char if char.encode(encoding, "ignore") else _spelled(char)
            for char in wording.printable(string)
        )

    def counterexample(self, example: Counterexample) -> Iterator[Text]:
        label = self.text("Counterexample: ", "bold")
        yield from self.wrap(label, self.text(example.problem), indent=2)
        given = counterexamples.inputs(example)
        if scalars := [f"{block.label} = {block.rows[0][0]}" for block in given if block.scalar]:
            yield from self.wrap(self.text(", ".join(scalars)), indent=4)
        yield from self.abreast([self.block(b, "=") for b in given if not b.scalar])
        yield from self.abreast([self.block(b, "") for b in counterexamples.outputs(example)])
        if difference := counterexamples.difference(example):
            yield from self.wrap(self.text(difference), indent=4)
        if example.replay:  # Unwrapped, so that it can be pasted.
            yield Text.assemble(self.text("  Replay: ", "bold"), self.text(example.replay))

    def block(self, block: Block, sign: str) -> list[Text]:
        label = self.text(f"{block.label} {sign}".rstrip() + " ", "" if sign else "bold")
        widths = [max(map(len, column)) for column in zip(*block.rows, strict=True)]
        opening, closing = ("", "") if block.scalar else ("[", "]")
        lines = []
        for i, row in enumerate(block.rows):
            cells = Text("  ").join(
                self.text(cell.rjust(width), "bold red" if (i, j) == block.marked else "")
                for j, (cell, width) in enumerate(zip(row, widths, strict=True))
            )
            lines.append(
                Text.assemble(" " * label.cell_len if i else label, opening, cells, closing)
            )
        return lines

    def abreast(self, blocks: list[list[Text]]) -> Iterator[Text]:
        """Blocks side by side, as many as fit. A number is never wrapped."""
        shelves: list[list[list[Text]]] = []
        room = 0
        for block in blocks:
            width = len(_GUTTER) + block[0].cell_len
            if width > room:
                shelves.append([])
                room = self.console.width
            shelves[-1].append(block)
            room -= width
        for shelf in shelves:
            for parts in zip_longest(*shelf):
                line = Text()
                for part, block in zip(parts, shelf, strict=True):
                    line += Text.assemble(_GUTTER, part or " " * block[0].cell_len)
                line.rstrip()
                yield line


class _Page(Sheet):
    def __init__(self, result: Result, console: Console, verbose: bool) -> None:
        super().__init__(console)
        self.result = result
        self.verbose = verbose

    def lines(self) -> list[Text]:
        failures = [self.finding(f) for f in wording.failures(self.result)]
        tabled = map(self.grid, self.result.tables)
        blocks = [self.head(), *failures, self.table(), self.formulas(), *tabled, self.rest()]
        if self.result.parts and not self.verbose:
            blocks = [self.head(), *failures, self.grid(wording.overview(self.result))]
        if self.verbose:
            blocks.append(self.provenance())
        lines = [line for block in map(list, blocks) if block for line in (Text(), *block)][1:]
        if len(lines) > min(_SHORT, self.console.height - 2):
            lines += [Text(), *self.wrap(self.verdict(), self.text(f"  {self.result.title}"))]
        return lines

    def head(self) -> Iterator[Text]:
        yield from self.wrap(self.text(self.result.title, "bold"))
        yield from self.wrap(self.verdict(), self.text(f"  {self.result.summary}"))
        if wording.only_formulas(self.result) and self.result.description:
            yield from self.wrap(self.text(self.result.description))  # it names the prior

    def verdict(self) -> Text:
        return self.text(self.result.verdict.upper(), _STYLES[self.result.verdict])

    def finding(self, finding: Finding) -> Iterator[Text]:
        place = wording.location(finding)
        blame = f"; blame: {finding.blame}" if finding.blame else ""
        heading = (
            self.text(f"{wording.name(finding, self.result)} ", "bold"),
            self.text(finding.verdict, _STYLES[finding.verdict]),
            self.text(f" ({wording.ROUTES[finding.route]}{blame})"),
        )
        if place and finding.route == "formula":
            yield self.unwrapped(f"{place}: ", finding.message, "cyan")
            yield from self.wrap(*heading, indent=2)
        else:
            yield from self.wrap(*heading)
            if place:  # Unwrapped, so that terminals and editors can follow it.
                yield self.text(f"  {place}", "cyan")
            yield from self.wrap(self.text(finding.message), indent=2)
        if finding.formula:
            yield self.unwrapped("  Formula: ", finding.formula)
        if finding.hint:
            yield from self.hint(finding.hint)
        if finding.correction:
            yield self.unwrapped("  Correction: ", finding.correction)
        if finding.counterexample:
            yield from self.counterexample(finding.counterexample)

    def unwrapped(self, label: str, body: str, style: str = "bold") -> Text:
        """One line, for an editor to follow or a reader to paste."""
        return self.text(label, style) + self.text(" ".join(body.split()))

    def hint(self, hint: str) -> Iterator[Text]:
        yield from self.wrap(self.text("Hint: ", "bold"), self.text(hint), indent=2)

    def formulas(self) -> Iterator[Text]:
        if self.verbose:
            return
        passed = wording.written(self.result, "agrees") + wording.formulas(self.result)
        names = [self.text(wording.name(finding, self.result), "bold") for finding in passed]
        width = min(max((name.cell_len for name in names), default=0), _WIDEST_LABEL)
        for finding, name in zip(passed, names, strict=True):
            verdict = self.text(finding.verdict, _STYLES[finding.verdict])
            place = self.text(wording.location(finding), "cyan")
            line = Text.assemble(name, " " * (width - name.cell_len), "  ", verdict, "  ", place)
            line.rstrip()
            yield line
            if finding.formula and finding.hint:  # such as the reading under which it agrees
                yield from self.hint(finding.hint)

    def table(self) -> Iterator[Text]:
        findings = [finding for finding in self.result.findings if finding.rows]
        if not findings:
            return
        share = max(_ROWS // len(findings), _FEWEST_ROWS)
        shown = [list(f.rows) if self.verbose else tables.worst(f.rows, share) for f in findings]
        columns = tables.columns([row for rows in shown for row in rows])

        def cells(row: Row) -> list[str]:
            label = " ".join(row.label.split())
            mark = "*" if row.rejected else " "
            return [self.encodable(c) for c in (f"{mark} {label}", *(c.cell(row) for c in columns))]

        heading = ["", *(self.encodable(column.heading) for column in columns)]
        bodies = [[cells(row) for row in rows] for rows in shown]
        grid = [heading, *(line for body in bodies for line in body)]
        widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
        widths[0] = min(widths[0], _WIDEST_LABEL)

        def aligned(line: list[str], style: str) -> Text:
            label = line[0] + " " * (widths[0] - cell_len(line[0]))
            values = map(str.rjust, line[1:], widths[1:])
            return self.text("  ".join([label, *values]).rstrip(), style)

        yield aligned(heading, "bold")
        for finding, rows, body in zip(findings, shown, bodies, strict=True):
            part = (
                f", {len(rows)} of {len(finding.rows):,}" if len(rows) < len(finding.rows) else ""
            )
            yield from self.wrap(
                self.text(f"{wording.name(finding, self.result)} ", "bold"),
                self.text(finding.verdict, _STYLES[finding.verdict]),
                self.text(f" ({wording.ROUTES[finding.route]}{part})", "dim"),
            )
            for row, line in zip(rows, body, strict=True):
                yield aligned(line, "red" if row.rejected else "")
        if any(row.rejected for rows in shown for row in rows):
            yield self.text("* rejected", "red")

    def rest(self) -> Iterator[Text]:
        """What passed, the chains, and what was skipped."""
        passed = wording.unwritten(self.result, "agrees")
        if self.verbose:
            for finding in wording.written(self.result, "agrees", "skipped") + passed:
                yield from self.finding(finding)
        else:
            for route, title in wording.ROUTES.items():
                # The table, the formulas' lines and the line on the chains speak for the others.
                names = [
                    wording.name(f, self.result) for f in passed if f.route == route and not f.rows
                ]
                if names and route != "formula" and not (route == "health" and self.result.chains):
                    yield from self.note(
                        f"{title.capitalize()} agrees", ", ".join(dict.fromkeys(names))
                    )
        if chains := self.result.chains:
            health = ", ".join(f"{key} {value}" for key, value in wording.health(chains).items())
            yield from self.note("Sampling", wording.sampling(chains))
            yield from self.note("Chain health", health)
        reasons: dict[tuple[str, str], list[str]] = {}
        for finding in wording.unwritten(self.result, "skipped"):
            reason = " ".join(filter(None, [finding.message, finding.hint]))
            label = ", ".join(
                filter(None, [wording.ROUTES[finding.route], wording.location(finding)])
            )
            reasons.setdefault((label, reason), []).append(wording.name(finding, self.result))
        for (label, reason), names in reasons.items():
            yield from self.note(f"Skipped {', '.join(names)} ({label})", reason)
        if not self.verbose and (skipped := wording.written(self.result, "skipped")):
            count = wording.counted(len(skipped), "formula")
            yield from self.note("Skipped", f"{count}. --verbose gives the reasons.")

    def provenance(self) -> Iterator[Text]:
        if self.result.description and not wording.only_formulas(self.result):
            yield from self.note("Problem", self.result.description)
        yield from self.note("Seed", str(self.result.seed))
        if self.result.command:  # Unwrapped, so that it can be copied.
            yield self.text("Repeat: ", "bold") + self.text(self.result.command)


def _spelled(char: str) -> str:
    name = unicodedata.name(char, "")
    if name.startswith("GREEK"):
        letter = name.split()[-1].replace("LAMDA", "LAMBDA")
        return letter.capitalize() if char.isupper() else letter.lower()
    return _ASCII.get(char, ascii(char)[1:-1])
