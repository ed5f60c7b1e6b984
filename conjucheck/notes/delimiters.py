"""Where the mathematics stands in a text from which code and comments are gone.

The search for a closing delimiter stops at the next one of its kind, which keeps time linear.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from conjucheck.notes import prose
from conjucheck.notes.markup import DISPLAY, END, INLINE

OUTER = r"(?:equation|align|alignat|flalign|gather|eqnarray|multline|displaymath|math|dmath)\*?"
_INNER = r"aligned|alignedat|split|gathered|array|cases|[pbv]?matrix"
_MARKS = rf"[{DISPLAY}{INLINE}]|\$\$?|\\[(\[]|\\begin ?\{{(?P<outer>{OUTER})\}}"
_IN_TEX = re.compile(rf"(?P<escape>\\[\\$])|{_MARKS}")
_IN_TEXT = re.compile(
    rf"(?P<escape>\\\$|\\\\\[-?[\d.]+ ?(?:pt|em|ex|mm|cm)\])|\\\\[(\[]|\\?(?:{_MARKS})"
    rf"|\\?\\begin ?\{{(?P<inner>{_INNER})\}}"
)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_DOLLARS = re.compile(rf"\\[\\$]|(?P<stop>\$\$|[{DISPLAY}{INLINE}])")
_DOLLAR = re.compile(
    r"\\(?:text[a-z]{0,2}|mbox|tag)\{[^{}$]{0,80}(?:\$[^{}$]{0,80}\$[^{}$]{0,80})+\}|\\[\\$]"
    rf"|(?P<stop>\$|\n[ \t]*\n|[{DISPLAY}{INLINE}])"
)
_ANY_MARK = re.compile(rf"(?<!\\)(?:\$|\\[(\[])|\n[ \t]*\n|[{DISPLAY}{INLINE}{END}]")
_SIGNS = re.compile(r"\\[^$]|[=^_{]")


class Stretch(NamedTuple):
    start: int
    end: int
    display: bool


def find(text: str, tex: bool = False, bare: bool = False) -> Iterator[Stretch]:
    """In order. With `bare`, also the LaTeX that stands between no delimiters."""
    openers = _IN_TEX if tex else _IN_TEXT
    position = covered = 0
    while opener := openers.search(text, position):
        position = start = opener.end()
        if opener["escape"] or (bare and opener.lastgroup == "inner"):
            continue
        display = opener[0].lstrip("\\") not in ("$", "(", INLINE, "begin{math}")
        if closer := _closer(text, opener):
            end, position = closer
            if opener.lastgroup:  # an environment is unwrapped later, wherever it stands
                start, end = opener.start(), position
        else:
            end = _unclosed_end(text, start, display)
            if "=" not in text[start:end] or _is_price(opener[0], text[start:end]):
                continue
            position = end
        if bare:
            yield from map(Stretch._make, prose.stretches(text, covered, opener.start()))
        yield Stretch(start, end, display)
        covered = position
    if bare:
        yield from map(Stretch._make, prose.stretches(text, covered, len(text)))


def _closer(text: str, opener: re.Match[str]) -> tuple[int, int] | None:
    mark, start = opener[0], opener.end()
    if mark == "$":
        return _closing_dollar(text, start)
    if mark == "$$":
        return _closing_dollars(text, start)
    if opener.lastgroup:
        name = re.escape(opener[opener.lastgroup])
        pattern = rf"\\begin ?\{{{name}\}}|(?P<closer>\\end ?\{{{name}\}})"
        return _closing_environment(text, start, re.compile(pattern))
    if mark[-1] in (DISPLAY, INLINE):
        pattern = f"[{DISPLAY}{INLINE}]|(?P<closer>{END})"
    else:
        closing = re.escape(mark[:-1] + {"(": ")", "[": "]"}[mark[-1]])
        # A row may start with a bracket, so \\( and \\[ open nothing inside an environment.
        pattern = rf"(?<!\\){re.escape(mark)}(?![\d.]+[a-z]{{2}}\])|(?P<closer>{closing})"
    found = re.compile(pattern).search(text, start)
    if not found or not found["closer"]:
        return None
    return found.span() if mark[-1] in (DISPLAY, INLINE) or _whole(text, start, found) else None


def _closing_environment(text: str, start: int, ends: re.Pattern[str]) -> tuple[int, int] | None:
    depth = 1
    for count, found in enumerate(ends.finditer(text, start)):
        depth += -1 if found["closer"] else 1
        if not depth:
            return found.span()
        if count > 20:
            break
    return None


def _whole(text: str, start: int, closer: re.Match[str]) -> bool:
    """Whether no paragraph of prose stands before the closer."""
    gap = _BLANK_LINE.search(text, start, closer.start())
    return not gap or prose.first_word(text, start, closer.start()) is None


def _next(pattern: re.Pattern[str], text: str, start: int) -> re.Match[str] | None:
    return next((found for found in pattern.finditer(text, start) if found["stop"]), None)


def _closing_dollars(text: str, start: int) -> tuple[int, int] | None:
    found = _next(_DOLLARS, text, start)
    if not found or found[0] != "$$" or not _whole(text, start, found):
        return None
    end = found.start()
    if _BLANK_LINE.search(text, start, end) or prose.first_word(text, start, end) is not None:
        # In doubt, these dollars open the next formula if one follows them.
        following = _next(_DOLLARS, text, found.end())
        if (
            following
            and _SIGNS.search(text, found.end(), following.start())
            and not _BLANK_LINE.search(text, found.end(), following.start())
            and prose.first_word(text, found.end(), following.start()) is None
        ):
            return None
    return found.span()


def _closing_dollar(text: str, start: int) -> tuple[int, int] | None:
    found = _next(_DOLLAR, text, start)
    if not found or found[0] != "$":
        return None
    inside, after = text[start : found.start()], text[found.end() : found.end() + 1]
    if inside[:1].isdigit() and after.isdigit():  # $5-$10
        return None
    opens = bool(re.match(r"[^\s.,;:)!?]", after))
    if opens and after.isascii() and inside[-1:].isspace() and not inside[:1].isspace():
        return None
    wordy = prose.first_word(text, start, found.start()) is not None
    if wordy and (inside[:1].isdigit() or inside[-1:].isspace()) and not _SIGNS.search(inside):
        return None
    if wordy and opens and inside[-1].isalpha() and not inside[-1].isascii():  # no spaces to go by
        return None
    return found.span()


def _unclosed_end(text: str, start: int, display: bool) -> int:
    mark = _ANY_MARK.search(text, start, start + 2000)
    end = mark.start() if mark else min(start + 2000, len(text))
    if (again := text.find(text[start - 3 : start], start, end)) > 0 and text[start - 1] == "}":
        end = max(text.rfind("\\begin", start, again), start)
    if not display and (newline := text.find("\n", start, end)) >= 0:
        end = newline
    word = prose.first_word(text, start, end)
    return end if word is None else word


def _is_price(mark: str, inside: str) -> bool:
    return mark == "$" and inside[0].isdigit() and not re.search(r"[\\^_]", inside)
