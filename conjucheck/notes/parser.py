"""Tokens to a tree. Whatever is not understood raises `Unreadable`; nothing is dropped."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from conjucheck.notes.tokens import FUNCTIONS, Token, flattened
from conjucheck.notes.tree import Node, Unreadable, name

type Tokens = Sequence[Token]

NOBODY = Node("given", (Node("list"), Node("list")))
_ZERO = Node("number", text="0")
_ACCENTS = ("hat", "bar", "tilde")
_OPTIMA = ("arg", "min", "max", "argmin", "argmax")
_DISTRIBUTIONS = {
    **dict.fromkeys(("N", "Normal", "Gaussian", "Gauss", "MVN"), "normal"),
    **dict.fromkeys(("IG", "Gam", "Ga", "Gamma", "InvGamma"), "gamma"),
    "NIG": "NIG",
}
_STUDENT = ("T", "t", "St", "Student", "StudentT", "MVT", "MVSt")
_COUNTS = ("a", "alpha", "nu", "v", "n", "N", "p", "k", "d", "D", "M")
_STATISTICS = {"p": "p", "P": "p", "Pr": "p", "E[]": "E[]", "Var": "Var", "Cov": "Var"}
_LABELS = re.compile(r"ML|MLE|MAP|OLS|LS|ridge|Ridge|ols|mle|map|opt|new")
_MARKS = re.compile(r"(?P<star>\*?)(?:\((?P<index>[a-zA-Z])\))?(?P<top>top|T|t)?(?P<prime>'?)")


def parse(tokens: Tokens) -> Node:
    """One side of a relation."""
    node = _expression(tokens)
    return _ZERO if node.op == "name" and node.text == "O" else node


def conditional(tokens: Tokens, text: str = "") -> Node:
    """Such as `w | t, X`."""
    subject, *conditions = _split(_spliced(tokens), "|", ";")
    given = [part for condition in conditions for part in _split(condition, ",")]
    lists = (_split(subject, ","), given)
    return Node("given", tuple(Node("list", tuple(map(_lenient, each))) for each in lists), text)


def _lenient(tokens: Tokens) -> Node:
    """A condition such as `X = x` or `{x_n}` matters only by its letter."""
    try:
        return _expression(tokens)
    except Unreadable:
        letters = [t for t in tokens if t.kind == "letter"] or [i for t in tokens for i in t.items]
        return name(letters[0].text if letters else "D")


def _split(tokens: Tokens, *marks: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.marks(*marks):
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _spliced(tokens: Tokens) -> list[Token]:
    r"""\mathbf{Xw}^T reads as it looks, with T on w; a script or an argument stays whole."""
    out: list[Token] = []
    held = 0
    for token in tokens:
        if held or not (token.kind == "font" or (token.kind == "prose" and token.items)):
            out += [] if token.marks("break", "gap") else [token]
            held = (
                2
                if token.marks("frac")
                else token.marks("^", "_", "sqrt", *_ACCENTS) or max(held - 1, 0)
            )
        else:
            out += _spliced(token.items)
    return out


def _expression(tokens: Tokens) -> Node:
    above, *below = _split(tokens, "over")
    if below[1:]:
        raise Unreadable(r"it has two \over in one group")
    if below:
        return Node("divide", (_expression(above), _expression(below[0])))
    reader = _Reader(_spliced(tokens))
    node = reader.expression()
    if reader.rest:
        raise _stuck(reader.rest[-1])
    return node


def _stuck(token: Token) -> Unreadable:
    if token.text == "begin":
        return Unreadable("it spells out a matrix, or cases")
    if token.marks("(", ")", "[", "]", "{", "}", "\\{", "\\}", "|", "‖"):
        return Unreadable(f"a {token.text} has no partner")
    command = "\\" * (token.kind == "mark" and token.text.isalpha() and token.text.isascii())
    return Unreadable(f"{command}{token.text} is not understood here")


def _joined(op: str, parts: Sequence[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Node(op, tuple(parts))


def _inside(token: Token) -> Tokens:
    return token.items if token.text == "{" else [token]


class _Reader:
    def __init__(self, tokens: Tokens) -> None:
        self.rest = list(reversed(tokens))

    def peek(self, *marks: str) -> bool:
        return bool(self.rest) and self.rest[-1].marks(*marks)

    def take(self) -> Token:
        if not self.rest:
            raise Unreadable("it ends too soon")
        return self.rest.pop()

    def bracket(self, *kinds: str) -> bool:
        return bool(self.rest) and self.rest[-1].kind == "group" and self.rest[-1].text in kinds

    def expression(self) -> Node:
        terms = [self.signed()]
        while self.peek("+", "-"):
            terms.append(self.signed())
        return _joined("add", terms)

    def signed(self) -> Node:
        negative = False
        while self.peek("+", "-"):
            negative ^= self.take().text == "-"
        return Node("negate", (self.term(),)) if negative else self.term()

    def term(self, until: Sequence[str] = ()) -> Node:
        factors = [self.factor()]
        while self.rest and not self.peek("+", "-", *until):
            if self.peek("/"):
                self.take()
                factors[-1] = Node("divide", (factors[-1], self.factor()))
                # 1/2x may be meant either way.
                if (
                    self.rest
                    and self.rest[-1].kind == "letter"
                    and factors[-1].args[1].op == "number"
                ):
                    factors[-1] = replace(factors[-1], text="ambiguous")
            elif self.peek("cdot", "*", "."):
                self.take()
                factors += [name("cdot"), self.signed() if self.peek("-") else self.factor()]
            else:
                factors.append(self.factor())
        return _joined("multiply", _dotted(factors))

    def factor(self) -> Node:
        token = self.take()
        if token.kind == "letter" or token.marks(*_ACCENTS):
            return self.named(token)
        if token.kind == "digit" or token.marks("."):
            text = token.text
            while self.rest and (
                self.rest[-1].kind == "digit" or (self.peek(".") and "." not in text)
            ):
                text += self.take().text
            if text == ".":
                raise _stuck(token)
            return self.scripted(Node("number", text=text))
        if token.kind in ("group", "font") and token.text != "begin":
            inner = _expression(token.items)
            if token.text == "{" and inner.op == "name":
                return self.decorated(inner)
            plain = token.text == "{" and inner.op not in ("add", "multiply", "negate")
            return self.scripted(inner if plain else Node("bracket", (inner,)))
        if token.kind == "mark" and (method := self.commands().get(token.text)):
            return method(token)
        raise _stuck(token)

    def commands(self) -> dict[str, Callable[[Token], Node]]:
        return {
            **dict.fromkeys((*FUNCTIONS, "sqrt"), self.function),
            **dict.fromkeys(("|", "‖"), self.bars),
            **dict.fromkeys(("sum", "prod"), self.series),
            **dict.fromkeys(_OPTIMA, self.optimum),
            "frac": self.fraction,
            "nabla": self.nabla,
            "int": self.integral,
        }

    def scripts(self) -> tuple[Tokens | None, list[Tokens]]:
        """The subscript and the superscripts that follow, in either order."""
        sub: Tokens | None = None
        tops: list[Tokens] = []
        while self.peek("_", "^", "'"):
            mark = self.take()
            script = [mark] if mark.text == "'" else _inside(self.take())
            if mark.text != "_":
                tops.append(script)
            elif sub is None:
                sub = script
            else:
                raise Unreadable("it has two subscripts")
        return sub, tops

    def scripted(self, node: Node) -> Node:
        sub, tops = self.scripts()
        if sub is not None:
            if node.op == "norm":
                node = replace(node, text=flattened(sub))
            elif node != _ZERO:  # whose subscript is its size
                raise Unreadable("it picks an entry out of an expression")
        return _raised(node, tops)

    def named(self, token: Token) -> Node:
        if token.kind == "letter":
            # A capital sigma or pi is often typed for the sign of a sum or a product.
            ranged = self.peek("_", "^") and any(
                "=" in flattened([t]) for t in self.rest[-4:] if t.text == "{"
            )
            if (token.text == "Sigma" and ranged) or (token.text == "Pi" and self.peek("_", "^")):
                return self.series(replace(token, text="sum" if token.text == "Sigma" else "prod"))
            return self.decorated(name(token.text))
        argument = self.take()
        inner = (
            self.named(argument) if argument.marks(*_ACCENTS) else _expression(_inside(argument))
        )
        first = inner.args[0] if inner.op in ("power", "transpose") else inner
        if first.op != "name":
            raise Unreadable(f"a {token.text} covers more than one letter")
        first = replace(first, text=f"{token.text} {first.text}")
        return (
            self.decorated(first) if inner.op == "name" else inner.with_args(first, *inner.args[1:])
        )

    def decorated(self, node: Node) -> Node:
        """A name with its scripts and its arguments. Stars, labels and primes belong to it."""
        sub, tops = self.scripts()
        label = flattened(sub or ()).replace(",", "")
        node = replace(node, sub=node.sub + ("" if "cdot" in label else label))  # N x M is a size
        powers: list[Tokens] = []
        for top in tops:
            text = flattened(top)
            marks = _MARKS.fullmatch(text)
            if _LABELS.fullmatch(text.strip("()")):
                node = replace(node, sub=node.sub + text.strip("()"))
            elif marks and (marks["star"] or marks["index"] or marks["prime"]):
                node = replace(
                    node, sub=node.sub + marks["star"], index=marks["index"] or node.index
                )
                node = replace(node, text=node.text + marks["prime"])
                powers += [[Token("letter", "T", 0)]] if marks["top"] else []
            else:
                powers.append(top)
        called = self.student(node, sub) or self.call(node)
        return _raised(node, powers) if called is None else self.scripted(_raised(called, powers))

    def student(self, node: Node, sub: Tokens | None) -> Node | None:
        """A Student-t, with its degrees of freedom last: they may be first, or a subscript."""
        if node.text not in _STUDENT or not self.bracket("(", "[", "\\{"):
            return None
        items = _spliced(self.rest[-1].items)
        subject, *parameters = _distribution("student", items).args
        if len(parameters) == 2 and sub:
            parameters.append(_lenient(sub))
        if len(parameters) != 3:
            return None
        self.take()
        if all(each.text in _COUNTS for each in parameters[0].names()):
            parameters.append(parameters.pop(0))
        return Node("distribution", (subject, *parameters), "student")

    def call(self, node: Node) -> Node | None:
        """`phi(x)` is a call, and `S_N(a + b)` a product."""
        if not self.bracket("(", "[", "\\{"):
            return None
        bracket = self.rest[-1]
        items = _spliced(bracket.items)
        commas = len(_split(items, ",", ";")) > 1
        if commas and node.text in _DISTRIBUTIONS:
            return _distribution(_DISTRIBUTIONS[node.text], _spliced(self.take().items))
        statistic = _STATISTICS.get(
            "E[]" if node.text == "E" and bracket.text == "[" else node.text
        )
        barred = sum(item.marks("|") for item in items) == 1
        if statistic or (barred and node.text in ("f", "pi", "q", "L", "E")):
            return conditional(self.take().items, statistic or ("E[]" if node.text == "E" else "p"))
        if barred or commas:
            lists = conditional(self.take().items).args
            return Node("call", (node, *lists[0].args, *lists[1].args))
        inner = _expression(items)
        if node.key == "Gamma":
            self.take()
            return Node("function", (Node("bracket", (inner,)),), "Gamma")
        if bracket.text == "(" and inner.op == "name":
            self.take()
            return Node("call", (node, inner))
        return None

    def function(self, token: Token) -> Node:
        if token.text == "sqrt":
            return self.scripted(Node("function", (_expression(_inside(self.take())),), "sqrt"))
        if self.peek("_") and flattened(self.rest[-2:-1]) == "e":
            del self.rest[-2:]
        whole = self.bracket("(", "[", "\\{", "{")
        body = self.factor() if whole else self.term(until=("ln", "exp", "sum", "cdot"))
        return Node("function", (body,), token.text)

    def bars(self, token: Token) -> Node:
        inside = []
        while not self.peek(token.text):
            if not self.rest:
                raise _stuck(token)
            inside.append(self.take())
        self.take()
        return self.scripted(Node("abs" if token.text == "|" else "norm", (_expression(inside),)))

    def series(self, token: Token) -> Node:
        sub, tops = self.scripts()
        index, *start = _split(_spliced(sub or ()), "=")
        limits = (_expression(start[0]), _expression(tops[0])) if start and tops else ()
        if len(index) > 1:
            raise Unreadable("a sum runs over a set")
        if start[1:] or (start and not tops and flattened(start[0]) not in ("0", "1")):
            raise Unreadable("a sum does not start at its first term")
        op = "sum" if token.text == "sum" else "product"
        body = self.term()
        # A sum runs over whichever index its terms have, if it names none or one that they lack.
        free = [i for n in body.names() for i in (n.index, n.sub) if i in ("i", "n")]
        named = flattened(index)
        used = any(named in n.index + n.sub for n in body.names())
        return Node(op, (body, *limits), named if named and (used or not free) else [*free, "i"][0])

    def fraction(self, token: Token) -> Node:
        above, below = (_spliced(_inside(self.take())) for _ in range(2))
        if (
            all(part and part[0].text in ("partial", "d", "delta") for part in (above, below))
            and below[1:]
        ):
            body = _expression(above[1:]) if above[1:] else self.term()
            return Node("gradient", (body, _expression(below[1:])))
        return self.scripted(Node("divide", (_expression(above), _expression(below))))

    def nabla(self, token: Token) -> Node:
        sub, tops = self.scripts()
        variable = (_expression(sub),) if sub else ()
        node = Node("gradient", (self.term(), *variable))
        if tops and flattened(tops[0]) == "2":
            return Node("gradient", (node, *variable))
        return _raised(node, tops)

    def optimum(self, token: Token) -> Node:
        text, sub = token.text, self.scripts()[0]
        while self.peek(*_OPTIMA):
            text += self.take().text
            sub = self.scripts()[0] or sub
        return Node("optimum", (self.expression(), *([_lenient(sub)] if sub else [])), text)

    def integral(self, token: Token) -> Node:
        self.scripts()
        body = self.term()
        return Node("integral", body.args if body.op == "multiply" else (body,))


def _dotted(factors: Sequence[Node]) -> list[Node]:
    """A factor after a dot is marked, as two columns may then make an inner product."""
    out = []
    for before, factor in zip([None, *factors], factors, strict=False):
        if factor != name("cdot"):
            out.append(Node("dot", (factor,)) if before == name("cdot") else factor)
    return out


def _raised(node: Node, tops: Sequence[Tokens]) -> Node:
    for top in tops:
        text = flattened(top)
        if text in ("-T", "-top", "-1T"):
            node = Node("power", (node, Node("negate", (Node("number", text="1"),))))
        if text in ("T", "t", "top", "'", "-T", "-top", "-1T"):
            node = Node("transpose", (node,))
        elif text in ("dagger", "+"):
            node = Node("dagger", (node,))
        elif text:
            node = Node("power", (node, _expression(top)))
    return node


def _distribution(family: str, items: Tokens) -> Node:
    parts = _split(items, "|", ";", "‖" if sum(t.marks("‖") for t in items) == 1 else "|")
    subject, rest = (parts[0], parts[1]) if len(parts) == 2 else ([], list(items))
    parameters = [_split(part, "=")[-1] for part in _split(rest, ",") if part]
    if family == "normal" and len(parameters) == 3 and not subject:
        subject, *parameters = parameters

    def read(tokens: Tokens) -> Node:
        # One parameter that cannot be read must not hide the other.
        try:
            return _expression(tokens)
        except Unreadable as error:
            return Node("unread", text=str(error))

    return Node(
        "distribution",
        (conditional(subject) if subject else NOBODY, *map(read, parameters)),
        family,
    )
