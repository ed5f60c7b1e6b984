"""The mathematics of a note, with its place. Nothing is executed, and no other file is followed."""

import json
import re
from bisect import bisect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conjucheck.errors import InputError
from conjucheck.notes import delimiters, markup
from conjucheck.notes.delimiters import OUTER, Stretch
from conjucheck.notes.macros import Macros
from conjucheck.text_layout import codec

_MARKUP: dict[str, Callable[[str], str]] = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".rmd", ".qmd", ".ipynb"), markup.markdown),
    ".tex": markup.tex,
    ".txt": markup.plain,
    ".rst": markup.rst,
    ".html": markup.page,
    ".htm": markup.page,
}
SUFFIXES = tuple(_MARKUP)
MAX_BYTES = 2_000_000
MAX_NOTEBOOK_BYTES = 50_000_000  # with its outputs; its Markdown is held to MAX_BYTES

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\u200b\u2060\ufeff]")
_WRAPPER = re.compile(rf"\\begin ?\{{alignat\*?\}}\{{\d+\}}|\\(?:begin|end) ?\{{{OUTER}\}}")
_DELIMITER = re.compile(rf"\\(?:begin|end)\{{{OUTER}\}}|\\[\[\]]|\$\$")
_ESCAPED_DEFINITION = re.compile(r"^.*\\\\(?:newcommand|def|DeclareMathOperator)\b.*", re.M)

type Paths = Iterable[str | Path]


@dataclass(frozen=True)
class Span:
    text: str  # between the delimiters, with macros expanded and newlines kept
    line: int  # of its first character, from 1; in a notebook, within the cell
    cell: int | None  # from 1, over all the cells
    display: bool


def read(path: str | Path, macro_files: Paths = ()) -> list[Span]:
    """The formulas of a note, in order."""
    suffix = Path(path).suffix.lower()
    if suffix not in _MARKUP:
        raise InputError(f"{path} is not a note. A note's name ends in {', '.join(SUFFIXES)}.")
    cells = _cells(path) if suffix == ".ipynb" else {None: _text(path)}
    shown = {cell: _MARKUP[suffix](_cleaned(text)) for cell, text in cells.items()}
    tex = suffix == ".tex"
    note = _Note(str(path), shown, _macros(macro_files), tex)
    # Markdown with no delimiter at all was pasted from a page as well.
    spans = note.spans(lambda text: delimiters.find(text, tex, bare=suffix == ".txt"))
    if not spans and suffix in (".md", ".markdown"):
        return note.spans(lambda text: delimiters.find(text, bare=True))
    return spans


def of_latex(text: str, macro_files: Paths = ()) -> list[Span]:
    """One formula, with or without delimiters."""
    _check_size("The formula", len(text), MAX_BYTES)

    def find(text: str) -> Iterable[Stretch]:
        if re.search(r"(?<!\\)(?:\$|\\[(\[])|^\s*\\\\[(\[]", text):
            return delimiters.find(text)
        return [Stretch(0, len(text), display=True)]

    return _Note("The formula", {None: _cleaned(text)}, _macros(macro_files), False).spans(find)


class _Note:
    def __init__(self, name: str, cells: dict[int | None, str], macros: Macros, tex: bool) -> None:
        self.name, self.macros, self.tex = name, macros, tex
        self.cells: dict[int | None, tuple[int, str]] = {}
        offset = 0
        for cell, text in cells.items():
            if not tex:
                text = _ESCAPED_DEFINITION.sub(lambda line: markup.repaired(line[0]), text)
            self.cells[cell] = offset, macros.take(text, offset)
            offset += len(text) + 1
        self.shorthands = macros.shorthands(_DELIMITER)

    def spans(self, find: Callable[[str], Iterable[Stretch]]) -> list[Span]:
        spans = []
        for cell, (offset, text) in self.cells.items():
            text, shifts = self._spelled_out(text)
            line, counted = 1, 0
            for start, end, display in find(text):
                line += text.count("\n", counted, start)
                counted = start
                position = offset + end - shifts[bisect(shifts, (end,)) - 1][1]
                try:
                    formula = self._formula(text[start:end], position)
                except InputError as error:
                    place = f", cell {cell}" * bool(cell)
                    raise InputError(f"{self.name}{place}, line {line}: {error}") from None
                if stripped := formula.strip():
                    skipped = formula.count("\n", 0, len(formula) - len(formula.lstrip()))
                    spans.append(Span(stripped, line + skipped, cell, display))
        return spans

    def _formula(self, text: str, position: int) -> str:
        text = markup.uncommented(text if self.tex else markup.repaired(text))
        return _WRAPPER.sub(" ", self.macros.expand(text, position))

    def _spelled_out(self, text: str) -> tuple[str, list[tuple[int, int]]]:
        r"""With \begin{equation} for \be, and how much longer the text is from each place on."""
        shifts = [(-1, 0)]

        def spell(match: re.Match[str]) -> str:
            if spelled := self.shorthands.get(match[0]):
                grown = shifts[-1][1]
                shifts.append((match.start() + grown, grown + len(spelled) - len(match[0])))
            return spelled or match[0]

        return re.sub(r"\\[a-zA-Z]+|\\.", spell, text) if self.shorthands else text, shifts


def _check_size(name: str | Path, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{name} is larger than {limit // 10**6} MB, the limit. Split it.")


def _text(path: str | Path, limit: int = MAX_BYTES) -> str:
    try:
        with Path(path).open("rb") as stream:
            content = stream.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    _check_size(path, len(content), limit)
    text = content.decode(*codec(content))
    if "\0" in text:
        raise InputError(f"{path} is not a text file.")
    return text


def _cleaned(text: str) -> str:
    return _CONTROL.sub("", re.sub("\r\n?", "\n", text)).replace("\xa0", " ")


def _json(path: str | Path, limit: int = MAX_BYTES) -> Any:
    try:
        return json.loads(_text(path, limit))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from None


def _cells(path: str | Path) -> dict[int | None, str]:
    """A notebook's Markdown, by cell."""
    notebook = _json(path, MAX_NOTEBOOK_BYTES)
    try:
        cells: dict[int | None, str] = {
            number: "".join(cell["source"])
            for number, cell in enumerate(notebook["cells"], 1)
            if cell["cell_type"] == "markdown"
        }
    except (KeyError, TypeError):
        raise InputError(
            f"{path} is not a notebook of format 4: it needs `cells`, each with a `cell_type` "
            "and a `source`."
        ) from None
    _check_size(f"The Markdown in {path}", sum(map(len, cells.values())), MAX_BYTES)
    return cells


def _macros(files: Paths) -> Macros:
    macros = Macros()
    for path in files:
        if Path(path).suffix.lower() == ".json":
            _define_from_json(macros, path)
        else:
            macros.take(markup.tex(_cleaned(_text(path))))
    return macros


def _define_from_json(macros: Macros, path: str | Path) -> None:
    """KaTeX's table of macros, or MathJax's, alone or within its configuration."""
    table = _json(path)
    for key in ("tex", "TeX", "macros", "Macros"):
        if isinstance(table, dict) and isinstance(table.get(key), dict):
            table = table[key]
    if not isinstance(table, dict):
        raise InputError(f'{path} is not a table of macros, such as {{"R": "\\\\mathbb{{R}}"}}.')
    for name, value in table.items():
        command = "\\" + name.removeprefix("\\")
        match value:
            case str(body) | [str(body)]:
                count = max(map(int, re.findall(r"#(\d)", body)), default=0)
                macros.define(command, body, count)
            case [str(body), int(count)] if 0 <= count <= 9:
                macros.define(command, body, count)
            case [str(body), int(count), str(default)] if 0 < count <= 9:
                macros.define(command, body, count, default)
            case _:
                raise InputError(
                    f"{path}: the macro {name!r} must be text, or [text, number of arguments]."
                )
