"""LaTeX as MathML, which a browser typesets with no script and no network."""

import re
from html import escape

from conjucheck.render.wording import printable

# The converter recurses on the C stack, which some 15,000 characters of nesting overflow.
MAX_CHARACTERS = 3000

# What notes write, as what the converter knows. Equation numbers are left out.
_REWRITES = (
    (r"\\(?:tag\*?|label)\s*\{[^{}]*\}|\\(?:nonumber|notag)\b", ""),
    (r"\\(begin|end)\s*\{(?:split|align\*?|eqnarray\*?)\}", r"\\\1{aligned}"),
    (r"\\[mh]box\b", r"\\text"),
    (r"\\bar\b", r"\\overline"),  # Chromium sets the short bar too low to be seen
    (r"\\pmb\b", r"\\boldsymbol"),
    ("–", "-"),
)
_ELEMENT = re.compile(
    r"</?m(?:ath|[inos]|text|space|row|frac|sqrt|root|style|padded|phantom|su[bp]|subsup|under"
    r"|over|underover|multiscripts|prescripts|table|tr|td)"
    r'(?: (?!on|href|id=)[a-z]+="[^"<>]*")*/?>'
)


def typeset(latex: str) -> str:
    """Markup that is safe to put in a page: MathML, or else the source, escaped."""
    latex = printable(latex)
    return _converted(latex) or f'<code class="text">{escape(latex)}</code>'


def _converted(latex: str) -> str | None:
    from math_core import LatexError, LatexToMathML

    if len(latex) > MAX_CHARACTERS:
        return None
    for pattern, replacement in _REWRITES:
        latex = re.sub(pattern, replacement, latex)
    # Rows and tabs may be left from an environment that was stripped.
    if "&" in latex or "\\\\" in latex:
        latex = f"\\begin{{aligned}}{latex} \\end{{aligned}}"
    converter = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
    try:
        markup = converter.convert_with_local_state(latex, displaystyle=True)
    except LatexError:
        return None
    return None if "<" in _ELEMENT.sub("", markup) else markup
