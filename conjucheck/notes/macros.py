"""The user's macros: read from definitions, and expanded as TeX would, within limits."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from typing import NamedTuple

from conjucheck.errors import InputError
from conjucheck.notes.markup import blank

MAX_DEPTH = 40  # macros within macros
MAX_TOKENS = 20_000  # that macros add to one formula
MAX_TOKENS_IN_ALL = 1_000_000

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\[^\n]|#[1-9]|[^\n]|\n")
_WORD = re.compile(r"\\[a-zA-Z]+")
_NAME = r"\\(?:[a-zA-Z@]+|[^\s\\])"
_DEFINITION = re.compile(
    r"\\(?P<kind>(?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator"
    rf"|DeclarePairedDelimiter)\*?\s*(?:\{{\s*(?P<braced>{_NAME})\s*\}}|(?P<name>{_NAME}))"
    r"(?:\s*\[(?P<count>\d)\](?:\s*\[(?P<default>[^\[\]]*)\])?)?"
    rf"|(?:\\global)?\\[gex]?def\s*(?P<defined>{_NAME})(?P<parameters>[^{{}}\n]{{0,40}})(?=\s*\{{)"
    rf"|(?:\\global)?\\let\s*(?P<alias>{_NAME})\s*+=?\s*(?P<meaning>{_NAME}|[^\s\\])"
)
_ARGUMENT = re.compile(rf"\s*({_NAME}|\S)")
_BRACES = re.compile(r"\\.|[{}]")
_FINAL = "\0"  # before a token that \let took from TeX itself, which is never expanded


@dataclass(frozen=True)
class Macro:
    body: tuple[str, ...]
    count: int = 0
    default: tuple[str, ...] | None = None  # of the first argument, which is then optional
    pattern: tuple[str, ...] = ()  # a \def's parameters, with the tokens that delimit them
    paired: bool = False  # takes a star or a size, which change only the look


class _Token(NamedTuple):
    text: str
    line: int
    depth: int


class Macros:
    """Definitions by position. Before the first one of a name, that first one holds."""

    def __init__(self) -> None:
        self._known: dict[str, list[tuple[int, Macro | None]]] = {}
        self._spent = 0
        self.define("\\ensuremath", "#1", 1)
        self.define("\\xspace", "")

    def define(self, name: str, body: str, count: int = 0, default: str | None = None) -> None:
        """From the start of the document."""
        self._known[name] = [(-1, _macro(body, count, default))]

    def take(self, text: str, offset: int | None = None) -> str:
        """Learn the definitions in `text`, and give it back without them.

        Positions count from `offset` in what is given back; with None, they all come first.
        """
        closers = _closers(text) if _DEFINITION.search(text) else {}
        kept: list[str] = []
        done = size = 0
        for match in _DEFINITION.finditer(text):
            if match.start() < done or not (read := self._read(text, match, closers)):
                continue
            macro, end = read
            kept += [text[done : match.start()], blank(text[match.start() : end])]
            size += len(kept[-2]) + len(kept[-1])
            done = end
            name = match["braced"] or match["name"] or match["defined"] or match["alias"]
            if name in self._known and match["kind"] == "providecommand":
                continue
            # What is renewed had a meaning before, which is TeX's own.
            renewed = match["kind"] == "renewcommand" or match["alias"]
            history = self._known.setdefault(name, [(-1, None if renewed else macro)])
            history.append((-1 if offset is None else offset + size - 1, macro))
        return "".join([*kept, text[done:]])

    def shorthands(self, pattern: re.Pattern[str]) -> dict[str, str]:
        """The macros that stand for just something of this pattern, such as a delimiter."""
        latest = {name: history[-1][1] for name, history in self._known.items()}
        bodies = {name: "".join(macro.body).strip() for name, macro in latest.items() if macro}
        return {name: body for name, body in bodies.items() if pattern.fullmatch(body)}

    def expand(self, formula: str, position: int = 0) -> str:
        """Each token stays on its line, and a macro's body goes on the line of its name."""
        if not any(name in self._known for name in re.findall(r"\\[a-zA-Z]+|\\.", formula)):
            return formula
        lines = formula.split("\n")
        stack = [_Token(t, n, 0) for n, line in enumerate(lines) for t in _tokens(line + " ")]
        stack = stack[-2::-1]
        done: list[_Token] = []
        limit = min(self._spent + MAX_TOKENS, MAX_TOKENS_IN_ALL)
        outermost = ""
        while stack:
            token = stack.pop()
            if not (macro := self._at(token.text, position)):
                done.append(token)
                continue
            outermost = outermost if token.depth else token.text
            if token.depth >= MAX_DEPTH:
                raise InputError(
                    f"the macro {outermost} expands more than {MAX_DEPTH} levels deep. "
                    "Is it defined in terms of itself?"
                )
            before = len(stack)
            arguments = _arguments(macro, token, stack)
            self._spent += 1 + before - len(stack)
            for text in reversed(macro.body):
                tokens = arguments.get(text, [_Token(text, token.line, token.depth + 1)])
                stack += reversed(tokens)
                self._spent += len(tokens)
                if self._spent > limit:
                    raise InputError(
                        f"the macro {outermost} expands past the limit of {MAX_TOKENS:,} tokens "
                        f"in a formula or {MAX_TOKENS_IN_ALL:,} in a note."
                    )
        return _joined(done)

    def _at(self, name: str, position: int) -> Macro | None:
        if not (history := self._known.get(name)):
            return None
        return history[bisect_right(history, position, key=lambda entry: entry[0]) - 1][1]

    def _read(
        self, text: str, match: re.Match[str], closers: dict[int, int]
    ) -> tuple[Macro, int] | None:
        """The macro, and where its definition ends."""
        end = match.end()
        if meaning := match["meaning"]:
            known = self._known[meaning][-1][1] if meaning in self._known else None
            return known or Macro((_FINAL + meaning,)), end
        paired = match["kind"] == "DeclarePairedDelimiter"
        bodies = []
        for _ in range(1 + paired):
            found = _ARGUMENT.match(text, end)
            if not found or (found[1] == "{" and found.start(1) not in closers):
                return None
            end = closers.get(found.start(1), found.end())
            bodies.append(text[found.end() : end - 1] if found[1] == "{" else found[1])
        if paired:
            return replace(_macro(f"{bodies[0]} #1 {bodies[1]}", 1), paired=True), end
        if match["kind"] == "DeclareMathOperator":
            return _macro(f"\\operatorname{{{bodies[0]}}}"), end
        macro = _macro(bodies[0], int(match["count"] or 0), match["default"])
        return replace(macro, pattern=_tokens((match["parameters"] or "").replace(" ", ""))), end


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(text.replace("\n", " ")))


def _macro(body: str, count: int = 0, default: str | None = None) -> Macro:
    return Macro(_tokens(body), count, None if default is None else _tokens(default))


def _closers(text: str) -> dict[int, int]:
    """For each opening brace that is closed, the position after its partner."""
    closers, opened = {}, []
    for match in _BRACES.finditer(text):
        if match[0] == "{":
            opened.append(match.start())
        elif match[0] == "}" and opened:
            closers[opened.pop()] = match.end()
    return closers


def _arguments(macro: Macro, call: _Token, stack: list[_Token]) -> dict[str, list[_Token]]:
    """Taken off the stack, by parameter."""
    arguments: dict[str, list[_Token]] = {}
    if macro.paired:
        _skip(stack, "*")
        if _skip(stack, "["):
            _until(stack, "]")
    if macro.default is not None:
        default = [_Token(text, call.line, call.depth + 1) for text in macro.default]
        arguments["#1"] = _until(stack, "]") if _skip(stack, "[") else default
    pattern = macro.pattern or [f"#{n + 1}" for n in range(len(arguments), macro.count)]
    ending = ""
    for text, following in zip(pattern, [*pattern[1:], "#"], strict=False):
        if text.startswith("#"):
            ending = "" if following.startswith("#") else following
            arguments[text] = _until(stack, ending) if ending else _argument(stack)
        elif text == ending:
            ending = ""
        else:
            _skip(stack, text)
    return arguments


def _skip(stack: list[_Token], text: str) -> bool:
    """Drop spaces, and then `text` if it comes next."""
    while stack and stack[-1].text.isspace():
        stack.pop()
    return bool(stack and stack[-1].text == text and stack.pop())


def _argument(stack: list[_Token]) -> list[_Token]:
    if _skip(stack, "{"):
        return _until(stack, "}")
    return [stack.pop()] if stack and stack[-1].text != "}" else []


def _until(stack: list[_Token], ending: str) -> list[_Token]:
    taken, depth = [], 0
    while stack and ((token := stack.pop()).text != ending or depth):
        depth += (token.text == "{") - (token.text == "}")
        taken.append(token)
    return taken


def _joined(tokens: list[_Token]) -> str:
    parts, line, last = [], 0, ""
    for token in tokens:
        text = token.text.removeprefix(_FINAL)
        if token.line > line:
            parts.append("\n" * (token.line - line))
            line = token.line
        elif text[:1].isalpha() and _WORD.fullmatch(last):
            parts.append(" ")  # or the letter would lengthen the command's name
        parts.append(last := text)
    return "".join(parts)
