"""LaTeX as tokens, nested by their brackets, with the typography taken out."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

DEEPEST = 60  # brackets within brackets

GREEK = frozenset(
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ell".split()
)
FUNCTIONS = frozenset({"ln", "exp", "det", "tr", "diag"})
# Words that are one name, whether or not they are set upright.
WORDS = frozenset(
    "RSS SSE SSR MSE Var Cov Normal Gaussian Gauss MVN IG Gam Ga InvGamma NIG "
    "St Student StudentT MVT MVSt const Loss loss cost Cost Pr".split()
)
_SAME = {
    "log": "ln",
    "trace": "tr",
    "Tr": "tr",
    "var": "Var",
    "cov": "Cov",
    "constant": "const",
    "InverseGamma": "InvGamma",
    **{f"var{name}": name for name in GREEK},
    **dict.fromkeys(("dfrac", "tfrac", "cfrac"), "frac"),
    **dict.fromkeys(("top", "intercal"), "top"),
    **dict.fromkeys(("mid", "vert", "lvert", "rvert"), "|"),
    **dict.fromkeys(("Vert", "lVert", "rVert", "parallel", "|"), "‖"),
    **dict.fromkeys(("equiv", "triangleq", "coloneqq", "doteq", "eqqcolon", "defeq"), "="),
    **dict.fromkeys(("cdots", "ldots", "vdots", "ddots", "dotsc", "dotsb"), "dots"),
    **dict.fromkeys(("ast", "star"), "*"),
    **dict.fromkeys(("simeq", "cong"), "approx"),
    **dict.fromkeys(("le", "leq", "ge", "geq", "ne", "neq", "in", "gets", "succ"), "<"),
    **dict.fromkeys(("leftarrow", "ll", "gg", "subset", "lt", "gt", "succeq"), "<"),
    **dict.fromkeys(("Rightarrow", "implies", "iff", "Leftrightarrow", "therefore"), "then"),
    **dict.fromkeys(("Longrightarrow", "Longleftrightarrow", "because", "forall"), "then"),
    **dict.fromkeys(("qquad", "quad"), "gap"),
    **dict.fromkeys(("\\", "newline", "cr"), "break"),
    **dict.fromkeys(("rightarrow", "longrightarrow"), "to"),
    "times": "cdot",
    "dag": "dagger",
    "prime": "'",
    "widehat": "hat",
    "overline": "bar",
    "widetilde": "tilde",
    "triangledown": "nabla",
    "bigtriangledown": "nabla",
    "lbrace": "\\{",
    "rbrace": "\\}",
    "{": "\\{",
    "}": "\\}",
    "lbrack": "[",
    "rbrack": "]",
    "_": "_",
}
_SILENT = frozenset(
    "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr bigm limits "
    "nolimits displaystyle textstyle scriptstyle nonumber notag large Large small normalsize huge "
    "thinspace enspace space , ; : ! >".split()
) | {" ", "\n", "\t"}
_SWITCHES = frozenset({"bf", "rm", "it", "sf", "cal"})
_FONTS = frozenset(
    "mathbf boldsymbol bm bold pmb vec textbf mathit mathbfit symbf boxed underline mathop "
    "overrightarrow mathnormal textit bs underbrace overbrace".split()
)
_CONNECTIVES = (
    "where with then thus hence therefore here since while donde dove onde avec wobei".split()
)
_UPRIGHT = frozenset("mathrm mathsf operatorname text textrm textsf mbox mathtt textnormal".split())
_SCRIPTS = frozenset({"mathcal", "mathscr", "mathbb", "mathfrak", "Bbb", "mathbbm"})
_DISCARDED = frozenset({"label", "tag", "color", "textcolor", "hspace", "phantom", "vspace"})
_LAYOUTS = re.compile(r"align|split|equation|gather|eqnarray|multline|displaymath|math$|flalign")
_BARE = (
    GREEK - {"pi", "mu", "nu", "xi"} | FUNCTIONS - {"tr"} | WORDS | {"frac", "log", "var", "cov"}
)
_BARE |= {"sum", "argmin", "argmax", "mathbf", "boldsymbol"}
_UNICODE = {
    **dict.fromkeys("–—−‐", "-"),
    **dict.fromkeys("·⋅×∙", r"\cdot "),
    **dict(zip("∑∏∫∇∂∝∼≈⊤ᵀ†∣‖∥…′，；（）＝⇒∗≡∈≤≥", (
        r"\sum ", r"\prod ", r"\int ", r"\nabla ", r"\partial ", r"\propto ", r"\sim ", r"\approx ",
        r"\top ", "^T", r"\dagger ", "|", r"\|", r"\|", r"\dots ", "'", ",", ";", "(", ")", "=",
        r"\implies ", "*", "=", "<", "<", "<"), strict=True)),
    "→": r"\to ",
    "²": "^2",
    # What is left of \beta, \frac and the like where a string's escapes were read too soon.
    "\x08": r"\b",
    "\x0c": r"\f",
    "\x07": r"\a",
}  # fmt: skip
_EQUATION_NUMBER = re.compile(
    r"(?:\\q?quad|\\text\w*|\\hfill|\\[ ,;]|~|[ \t]{2}|&|(?:\\[cl]?dots){1,6}|[,.])[ \t]*\{?[ \t]*"
    r"\(\d+(?:[.-]\d+)*[a-z]?\)[ \t]*\}?(?=[\s,.]*(?:\\\\|\\end|\Z))"
)
_TOKEN = re.compile(
    r"\\(?P<edge>begin|end)\s*\{(?P<environment>[^{}]*)\}|\\\\(?:\[[\d.]+\w\w\])?|\\(?:left|right)\s*\."
    r"|\\[a-zA-Z]+\*?(?=\{)|\\[a-zA-Z]+|\\.|[a-zA-Z]+|\|\||:=|=:|\.\.\.|\S",
    re.DOTALL,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}", "\\{": "\\}", "begin": "end"}


@dataclass(frozen=True)
class Token:
    """`kind` is "letter", "digit", "prose", "mark", "group", or "font" for a styling group."""

    kind: str
    text: str  # of a group, its opening bracket
    line: int
    items: tuple["Token", ...] = ()

    def marks(self, *texts: str) -> bool:
        return self.kind == "mark" and self.text in texts


def read(latex: str, line: int) -> list[Token]:
    """A bracket that has no partner stays as a mark, so that it spoils its own formula alone."""
    text = _EQUATION_NUMBER.sub(lambda match: "\n" * match[0].count("\n"), latex)
    text = re.sub(r"\t(?=heta|op\b|imes|ext|au\b)", r"\\t", text)
    return _styled(_nested(_flat("".join(map(_spelled, text)), line)))


def _spelled(character: str) -> str:
    if character.isascii() or character in _UNICODE:
        return _UNICODE.get(character, character)
    plain = unicodedata.normalize("NFKC", character)
    name = unicodedata.name(plain[0], "")
    if name.startswith("GREEK"):
        letter = name.split()[-1].replace("LAMDA", "LAMBDA")
        return f"\\{letter.capitalize() if plain.isupper() else letter.lower()} "
    return plain


def _flat(text: str, line: int) -> Iterator[Token]:
    position = 0
    for match in _TOKEN.finditer(text):
        line += text.count("\n", position, match.start())
        position, word = match.start(), match[0]
        if match["edge"]:
            if not _LAYOUTS.match(match["environment"]):
                yield Token("mark", match["edge"], line)
        elif word.startswith("\\\\"):
            yield Token("mark", "break", line)
        elif word[0] == "\\" or word in _BARE:
            name = word.removeprefix("\\").removesuffix("*")
            name = _SAME.get(name, name)
            if name not in _SILENT and not word.endswith("."):
                yield Token("letter" if name in GREEK | WORDS else "mark", name, line)
        elif word.isascii() and word.isalpha():
            yield from _letters(word, line)
        elif word not in "&~":
            kind = "digit" if word.isdecimal() else "prose" if word.isalpha() else "mark"
            yield Token(kind, {"||": "‖", "...": "dots", "=:": "=", ">": "<"}.get(word, word), line)


def _letters(run: str, line: int) -> Iterator[Token]:
    """`Xw` is a product, `lnp` has lost a space, and `noise` is a word."""
    if glued := re.fullmatch(r"(ln|log)([pP])", run):
        yield from (Token("mark", "ln", line), Token("letter", glued[2], line))
    elif run.lower() in _CONNECTIVES:
        yield Token("prose", run, line)
    elif len(run) > 3 and run[1:].islower():
        yield Token("letter", run, line)
    else:
        yield from (Token("letter", letter, line) for letter in run)


def _nested(tokens: Iterator[Token]) -> list[Token]:
    stack: list[list[Token]] = [[]]  # each but the first starts with its opening bracket

    def abandon() -> None:
        unclosed = stack.pop()
        stack[-1] += unclosed

    for token in tokens:
        openers = [_CLOSERS[frame[0].text] for frame in stack[1:]]
        if token.marks(*_CLOSERS) and len(stack) <= DEEPEST:
            stack.append([token])
        elif token.kind == "mark" and token.text in openers:
            while _CLOSERS[stack[-1][0].text] != token.text:
                abandon()
            opener, *items = stack.pop()
            stack[-1].append(Token("group", opener.text, opener.line, tuple(items)))
        else:
            stack[-1].append(token)
    while len(stack) > 1:
        abandon()
    return stack[0]


def flattened(tokens: Sequence[Token]) -> str:
    """Tokens as a plain word, such as a subscript's."""
    parts = []
    for token in tokens:
        inside = flattened(token.items) if token.kind in ("group", "font") else None
        parts.append(
            token.text if inside is None else inside if token.text == "{" else f"({inside})"
        )
    return "".join(parts)


def _styled(tokens: Sequence[Token]) -> list[Token]:
    """Take fonts, colours and labels out, working from the right so that they may be stacked."""
    out: list[Token] = []  # reversed
    for token in reversed(tokens):
        name = token.text if token.kind == "mark" else ""
        if token.kind == "group":
            font = token.text == "{" and any(t.marks(*_SWITCHES) for t in token.items[:1])
            items = tuple(_styled(token.items))
            out.append(Token("font" if font else "group", token.text, token.line, items))
        elif name in _SWITCHES or not (
            out and name in _FONTS | _UPRIGHT | _SCRIPTS | _DISCARDED | _ABOVE
        ):
            out += [] if name in _SWITCHES else [token]
        elif name in _DISCARDED:
            out.pop()
        elif name in _ABOVE:
            _unstack(name, out)
        else:
            argument = out.pop()
            if name.endswith("brace") and len(out) > 1 and out[-1].marks("_", "^"):
                del out[-2:]
            out.append(_in_font(name, argument))
    return out[::-1]


_ABOVE = frozenset({"overset", "stackrel", "underset"})


def _unstack(name: str, out: list[Token]) -> None:
    r"""\overset{def}{=} is =, and \underset{w}{\min} is \min_w."""
    if len(out) > 1:
        note, base = out.pop(), out.pop()
        below = [note, Token("mark", "_", note.line)] if name == "underset" else []
        out += below + list(reversed(base.items or (base,)))


def _in_font(font: str, argument: Token) -> Token:
    items, line = argument.items if argument.text == "{" else (argument,), argument.line
    word = flattened(items)
    if font in _SCRIPTS and word in ("D", "L", "E", "V"):
        return Token("letter", {"E": "E[]", "V": "Var"}.get(word, f"{word}cal"), line)
    if font in _UPRIGHT:
        word = _SAME.get(word, word) if len(word) > 1 else word
        known = word.replace("-", "").rstrip(".")
        if known in FUNCTIONS | WORDS | {"arg", "min", "max", "argmin", "argmax"}:
            return Token("letter" if known in WORDS else "mark", known, line)
        letters = sum(item.kind in ("letter", "prose") and len(item.text) == 1 for item in items)
        if any(item.kind == "prose" for item in items) or (letters > 1 and "^" not in word):
            return Token("prose", word, line, items if font.startswith("math") else ())
    return Token("group" if font.endswith("brace") else "font", "{", line, items)
