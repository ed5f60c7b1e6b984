"""Tells LaTeX from the prose around it, in any language, where no delimiter does."""

import re
import unicodedata
from collections.abc import Iterator

_TOKEN = re.compile(
    r"(?P<begin>\\begin ?\{[a-zA-Z*]+\})|(?P<end>\\end ?\{[a-zA-Z*]+\})|\\[a-zA-Z]+|\\[^\n]"
    r"|(?P<gap>\n[ \t]*(?=\n))|(?P<line>\n)|(?P<address>https?://\S+)"
    r"|(?P<word>[a-zA-ZÀ-ÖØ-öø-ɏ]+|[Ά-ώ]+)|(?P<stop>(?<!\.)(?<!\\right)[.;](?=\s))|\S"
)
_FUNCTIONS = re.compile(
    r"exp|log|ln|det|[tT]r|trace|diag|sin|cos|tanh?|(arg)?(min|max)|arg|[vV]ar|[cC]ov|const|Gam"
)
_OPERATORS = frozenset("=+-–−*/^_&<>|")
_LATEX = re.compile(r"\\[a-zA-Z]{2}|[\^_]\{|\^[T⊤]|[ᵀ⁻]")
_RUNS_ON = re.compile(r"[ \t]*(?:[=&+]|\\\\)")
_BULLET = re.compile(r"[-*+•#]+[ \t]+|\(?\d+\)[ \t]+")


def first_word(text: str, start: int, end: int) -> int | None:
    """Where prose starts in this part of `text`."""
    return next((match.start() for match in _breaks(text, start, end) if _is_prose(match)), None)


def stretches(text: str, start: int, end: int) -> Iterator[tuple[int, int, bool]]:
    """The start and the end of each run of LaTeX, and whether it has its lines to itself."""
    before: re.Match[str] | None = None
    for after in (*_breaks(text, start, end), None):
        left, right = before.end() if before else start, after.start() if after else end
        run = text[left:right]
        if _LATEX.search(run) or ("=" in run and ("_" in run or "^" in run)):
            first, last = _trimmed(run, _is_prose(before), _is_prose(after))
            yield left + first, left + last, not (_is_prose(before) or _is_prose(after))
        before = after


def _is_prose(match: re.Match[str] | None) -> bool:
    return match is not None and match.lastgroup not in ("gap", "line", "stop")


def _breaks(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The tokens that no formula runs across."""
    braces = environments = 0
    last = ""
    for match in _TOKEN.finditer(text, start, end):
        token, kind = match[0], match.lastgroup
        braces = max(braces + (token == "{") - (token == "}"), 0)
        environments = max(environments + (kind == "begin") - (kind == "end"), 0)
        if kind == "line":
            unfinished = last in ("=", "+", "-", "–", "−", "\\\\", "{")
            broken = not (environments or unfinished or _RUNS_ON.match(text, match.end()))
        elif braces or environments:
            broken = kind == "gap"
        elif kind == "word":
            broken = _is_word(token, last, text[match.end() : match.end() + 2])
        else:
            broken = kind in ("gap", "stop", "address") or _is_foreign(token)
        if broken:
            braces = environments = 0
            yield match
        last = "" if broken else token


def _is_foreign(token: str) -> bool:
    """A letter or a punctuation mark of a script that formulas do not use."""
    if token.isascii() or len(token) > 1:
        return False
    kind, name = unicodedata.category(token), unicodedata.name(token, "")
    if kind.startswith("L"):
        return not re.match("GREEK|MATHEMATICAL|MODIFIER|DOUBLE|SCRIPT|MICRO|LATIN SUB", name)
    return token in "，。、；：！？（）「」“”«»،।"


def _is_word(letters: str, before: str, after: str) -> bool:
    """Rather than a product of symbols, such as Xw."""
    if _FUNCTIONS.fullmatch(letters) or before in ("^", "_") or after[:1] in ("^", "_"):
        return False
    if "Ά" <= letters[0] <= "ώ":
        return any(letter in "άέήίόύώ" for letter in letters) or letters in ("και", "το", "με")
    if not letters.isascii() or len(letters) > 3:
        return True
    if len(letters) == 1 or not letters[1:].islower():
        return False
    if before in _OPERATORS or after.strip()[:1] in ("=", "+"):
        return False
    return len(letters) == 3 or bool(
        re.fullmatch(r"[aeiou].|.[aeiou]|[bBm]y|I[fnst]|A[ns]|O[fnr]|E[nst]", letters)
    )


def _trimmed(run: str, after_prose: bool, before_prose: bool) -> tuple[int, int]:
    """Without the bullet, punctuation, article or bracket that belongs to the sentence."""
    first, last = len(run) - len(run.lstrip(" \t\n,:;.")), len(run.rstrip(" \t\n,:;."))
    if not after_prose and (bullet := _BULLET.match(run, first)):
        first = bullet.end()
    if after_prose and re.match(r"a [\\A-Za-z]", run[first : first + 3]):
        first += 2
    if before_prose and re.search(r"[^-=+ ] a$|, \w$", run[max(last - 3, first) : last]):
        last = len(run[: last - 2].rstrip(" ,"))
    surplus = run.count("(") - run.count(")")
    if surplus > 0 and run[last - 1] == "(":
        last -= 1
    elif surplus > 0 and run[first] == "(" and before_prose:
        first += 1
    elif surplus < 0 and run[last - 1] == ")" and after_prose:
        last -= 1
    return first, last
