"""What a document's own markup does to its mathematics: hides it, fences it or damages it.

Every function keeps the newlines of its text, so that lines can be counted afterwards.
"""

import html
import re
from collections.abc import Iterable, Iterator

# Mathematics that the markup itself delimits is put between these marks.
DISPLAY, INLINE, END = "\x02", "\x04", "\x03"

_QUOTES = re.compile(r"^(?:[ \t]*>)+ ?")
_FENCE = re.compile(r"[ \t]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})(.*)")
_MATH_FENCE = re.compile(r"\{?\.?(math|katex)\b", re.I)
# These fences hold text that is typeset, not code.
_TEXT_FENCE = re.compile(r"\{(=latex|=tex|note|tip|important|warning|admonition|prf:\w+)\}")
_OPTION = re.compile(r"\s*:[\w-]+:(\s|$)")
_HTML = (
    r"<!--.*?(?:-->|\Z)"
    r"|<script\b[^<>]{0,40}math/tex(?P<mode>[^<>]{0,40})>(?P<script>.*?)(?:</script>|\Z)"
    r"|<(?P<tag>script|style|pre|code)\b[^<>]*>.*?(?:</(?P=tag)>|\Z)"
)
_HIDDEN_IN_HTML = re.compile(_HTML, re.S | re.I)
_HIDDEN_IN_MARKDOWN = re.compile(
    r"(?P<kept>\\[\\`$]|\$\$)|\$`(?P<inline>[^`]+)`\$|\{math\}`(?P<role>[^`]+)`"
    rf"|(?<!`)(?P<ticks>`{{1,3}})(?!`)[^\n]{{1,400}}?(?<!`)(?P=ticks)(?!`)|{_HTML}",
    re.S | re.I,
)
# Strict about attributes, so that n<p opens no tag.
_BLOCK_TAG = re.compile(
    r"</?(?:p|div|li|td|h\d|br|span|center)"
    r"""(?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|\w+))*\s*/?>""",
    re.I,
)
_HIDDEN_IN_TEX = re.compile(
    r"\\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|alltt)\}"
    r".*?(?:\\end\{(?P=name)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^a-zA-Z\s{\[])[^\n]{0,400}?(?P=mark)"
    r"|^[ \t]*\\iffalse\b.*?(?:\\(?:fi|else)\b|\Z)|^[ \t]*\\end\{document\}.*"
    r"|\\(?:url|href)\{[^{}\n]*\}|(?P<kept>\\[\\%])|%[^\n]*",
    re.S | re.M,
)
_HIDDEN_IN_RST = re.compile(r":math:`(?P<role>[^`]+)`|``[^`\n]+``")
_DIRECTIVE = re.compile(r"\s*\.\. +([\w-]+)::(.*)")
_COMMENT = re.compile(r"(?P<kept>\\[\\%])|%[^\n]*")

_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7}|#x[\da-fA-F]{1,6}|[a-zA-Z]{2,10});")
_SINGLE_COMMAND = re.compile(r"(?<!\\)\\[a-zA-Z]")
_DOUBLED_COMMAND = re.compile(
    r"(?<!\\)\\(\\(?:[a-zA-Z][a-z]{2}|(?:mu|nu|pi|xi|Pi|ln|le|ge|in|to|bf|bm|rm)(?![a-zA-Z])"
    r"|[,;!]))"
)


def blank(text: str) -> str:
    """Only the newlines of `text`. The space keeps its neighbours apart."""
    return " " + "\n" * text.count("\n")


def markdown(text: str) -> str:
    return _untagged(_HIDDEN_IN_MARKDOWN.sub(_shown, plain(text)))


def plain(text: str) -> str:
    """Text pasted from a page, where a backtick may be a quotation mark."""
    return "\n".join(_fenced(_unquoted(text.split("\n"))))


def page(text: str) -> str:
    return _untagged(_HIDDEN_IN_HTML.sub(_shown, text))


def tex(text: str) -> str:
    return _HIDDEN_IN_TEX.sub(_shown, text)


def rst(text: str) -> str:
    return _HIDDEN_IN_RST.sub(_shown, "\n".join(_directed(text.split("\n"))))


def uncommented(formula: str) -> str:
    return _COMMENT.sub(_shown, formula)


def repaired(formula: str) -> str:
    """A formula without the escapes that got it past a Markdown or HTML processor."""
    formula = _ENTITY.sub(_character, formula)
    if _DOUBLED_COMMAND.search(formula) and not _SINGLE_COMMAND.search(formula):
        formula = re.sub(r"\\\\(?=\S)|(?<=\\\\)\\\\", lambda _: "\\", formula)
    else:
        formula = _DOUBLED_COMMAND.sub(r"\1", formula)
        formula = re.sub(r"(?<!\\)\\{3,6}(?=[\s&]|$)", lambda _: "\\\\", formula)
        # A row may well start with a brace or a bar, so there must be more to go on.
        if "\\\\}" in formula and "\\\\{" in formula:
            formula = re.sub(r"(?<!\\)\\(\\[{}])", r"\1", formula)
        if "\\begin" not in formula and formula.count("\\\\|") % 2 == 0:
            formula = formula.replace("\\\\|", "\\|")
    return re.sub(r"(\\\\)|\\([_*<>])", r"\1\2", formula.replace("\\\\_", "_"))


def _character(match: re.Match[str]) -> str:
    character = html.unescape(f"&{match[1]};")
    return " " if character.isspace() else character


def _shown(match: re.Match[str]) -> str:
    found = match.groupdict()
    if found.get("kept"):
        return match[0]
    formula = found.get("inline") or found.get("role") or found.get("script")
    if not formula:
        return blank(match[0])
    mode = found.get("mode") or ""
    formula = re.sub(r"(?:% ?)?(?:<!\[CDATA\[|\]\]>)", "", formula)
    return blank(mode) + (DISPLAY if "display" in mode else INLINE) + formula + END


def _untagged(text: str) -> str:
    return _BLOCK_TAG.sub(lambda match: blank(match[0]), text)


def _unquoted(lines: list[str]) -> Iterator[str]:
    """Within a display that started outside a quotation, > is a relation."""
    display = False
    for line in lines:
        quoted = not display and _QUOTES.match(line)
        yield line[quoted.end() :] if quoted else line
        if not quoted:
            display = bool(line.strip()) and display != bool(line.count("$$") % 2)


def _fenced(lines: Iterable[str]) -> Iterator[str]:
    fence, math, typeset = "", False, False
    for line in lines:
        match = _FENCE.match(line)
        if match and not fence:
            fence, kind = match[1], match[2].strip()
            math, typeset = bool(_MATH_FENCE.match(kind)), bool(_TEXT_FENCE.match(kind))
            yield DISPLAY * math
        elif match and match[1].startswith(fence) and not match[2].strip():
            fence = ""
            yield END * math
        else:
            yield line if not fence or typeset or (math and not _OPTION.match(line)) else ""


def _directed(lines: list[str]) -> Iterator[str]:
    """reStructuredText's blocks, which last as long as their indentation."""
    margin: int | None = None
    math = False
    for line in lines:
        indent = len(line) - len(line.lstrip())
        if margin is not None and (indent > margin or not line.strip()):
            # A blank line parts the equations of one block.
            yield "" if not math or _OPTION.match(line) else line.strip() or END + DISPLAY
            continue
        closing, directive = END * math, _DIRECTIVE.match(line)
        if directive:
            math = directive[1] == "math"
            hidden = "code" in directive[1] or directive[1] in ("ipython", "doctest", "plot")
        else:
            math, hidden = False, line.rstrip().endswith("::") or line.lstrip().startswith(".. ")
        margin = indent if math or hidden else None
        if directive and math:
            yield closing + DISPLAY + directive[2]
        else:
            yield closing + ("" if line.lstrip().startswith(".. ") and hidden else line)
    yield END * math
