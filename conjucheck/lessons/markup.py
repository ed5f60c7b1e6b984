"""Markdown with mathematics, and Python with colour, as HTML."""

import keyword
import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from conjucheck.render import mathml

_MATH = re.compile(r"(\$\$?)([^$]+)\1([.,:;?]?)")
_PYTHON = re.compile(
    r'(?P<comment>#.*)|(?P<string>"[^"\n]*")'
    rf"|\b(?P<keyword>{'|'.join(keyword.kwlist)})\b"
)


def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
    markdown.inline.ruler.before("escape", "math", _math)
    return markdown


def display(latex: str) -> str:
    return f'<span class="math">{mathml.typeset(latex)}</span>'


def python(source: str) -> str:
    coloured = _PYTHON.sub(
        lambda match: f'<span class="{match.lastgroup}">{match[0]}</span>',
        escape(source, quote=False),
    )
    return f'<pre class="python" tabindex="0"><code>{coloured}</code></pre>\n'


def _math(state: StateInline, silent: bool) -> bool:
    if not (match := _MATH.match(state.src, state.pos)):
        return False
    if not silent:
        dollars, latex, stop = match.groups()
        token = state.push("html_inline", "", 0)
        if dollars == "$$":
            token.content = display(latex) + stop
        else:
            # A browser would let the full stop after a formula start the next line.
            inline = mathml.typeset(latex).replace(' display="block"', "", 1)
            token.content = f'<span class="unbroken">{inline}{stop}</span>'
    state.pos = match.end()
    return True
