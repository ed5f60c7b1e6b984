"""Cut a note's mathematics into chains of relations."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from conjucheck.notes import parser, tokens
from conjucheck.notes.documents import Span
from conjucheck.notes.tokens import Token
from conjucheck.notes.tree import Node, Unreadable

RELATIONS = ("=", ":=", "propto", "sim", "approx", "to", "<")
LONGEST = 2_000  # tokens in one side
_WORD = re.compile(r"[A-Za-z][a-z]{3}|[^\x00-\u03ff]")
_LABEL = re.compile(r"[A-Za-z*]|[ivx]+|[\d.]+[a-z]?")
_OPERATORS = ("+", "-", "cdot", "/")


@dataclass(frozen=True)
class Side:
    relation: str  # to the side before; empty for the first
    node: Node  # of op "unread", with the reason as its text, where it could not be parsed
    line: int
    cell: int | None


type Statement = tuple[Side, ...]


def read(spans: Iterable[Span]) -> list[Statement]:
    """Mathematics with no relation in it, such as a lone symbol, states nothing."""
    chains: list[list[Side]] = []
    open_ = False  # whether the last thing seen was a chain, which the next display may continue
    for span in spans:
        for piece in _pieces(tokens.read(span.text, span.line)):
            sides = list(_sides(piece, span.cell))
            if sides and sides[0].relation:
                if open_:
                    chains[-1] += sides
            elif sides:
                open_ = len(sides) > 1 or span.display or open_
                chains += [sides] if len(sides) > 1 or span.display else []
    return [tuple(chain) for chain in chains if len(chain) > 1]


def keys_of(statements: Iterable[Statement]) -> Iterator[str]:
    """The key of every name, as often as it is used."""
    return (name.key for each in statements for side in each for name in side.node.names())


def _related(piece: Sequence[Token]) -> bool:
    return any(token.marks(*RELATIONS) for token in piece)


def _is_remark(token: Token) -> bool:
    """Words in brackets, such as (assuming full rank). Unless set apart, they may be a factor."""
    words = any(
        item.kind in ("prose", "font") and _WORD.match(tokens.flattened([item]))
        for item in token.items[:1]
    )
    return token.kind == "group" and token.text == "(" and words


def _is_label(token: Token) -> bool:
    """Such as (B) or (3.1)."""
    inside = tokens.flattened(token.items)
    return token.kind == "group" and token.text == "(" and bool(_LABEL.fullmatch(inside))


def _starts_apart(following: Sequence[Token]) -> bool:
    return any(token.marks("gap") or token.text in ("p", "P") for token in following)


def _pieces(stream: Sequence[Token]) -> list[list[Token]]:
    """Split at line breaks, gaps, commas and words, wherever a new statement starts there."""
    cuts: list[tuple[Token | None, list[Token]]] = [(None, [])]
    for index, token in enumerate(stream):
        scripted = index > 0 and stream[index - 1].marks("_", "^")
        applied = any(t.kind == "group" and t.text in "([" for t in stream[index + 1 : index + 2])
        if token.kind == "prose" and applied and token.text.isascii() and not scripted:
            token = Token("letter", token.text, token.line)  # such as \text{Bias}(w)
        words = (token.kind == "prose" and not token.items and not scripted) or (
            _is_remark(token) and index + 1 == len(stream) and not cuts[-1][1]
        )
        if _is_label(token) and not cuts[-1][1] and _starts_apart(stream[index + 1 : index + 2]):
            continue
        pause = token.marks(",", ";") and _related(cuts[-1][1])
        if words or pause or token.marks("break", "gap", "then"):
            if cuts[-1][1] or cuts[-1][0] is None or cuts[-1][0].marks("break", "gap"):
                cuts.append((token, []))
        elif (
            token.kind in ("group", "font")
            and token.text == "{"
            and _related(token.items)
            and not scripted
        ):
            cuts[-1][1].extend(token.items)
        else:
            cuts[-1][1].append(token)
    cuts = [(mark, piece) for mark, piece in cuts if piece]
    pieces: list[list[Token]] = []
    for index, (mark, piece) in enumerate(cuts):
        following = cuts[index + 1][1][0] if index + 1 < len(cuts) else None
        unfinished = bool(pieces) and pieces[-1][-1].marks(*RELATIONS, *_OPERATORS)
        soft = mark is not None and mark.marks("break", "gap")
        head = _related(piece) or (following is not None and following.marks(*RELATIONS))
        if pieces and soft and (unfinished or not head or piece[0].marks(*RELATIONS, "+", "cdot")):
            pieces[-1] += piece
        elif (
            pieces and mark and mark.kind == "prose" and (unfinished or piece[0].marks(*_OPERATORS))
        ):
            pieces[-1] += [mark, *piece]  # a word as a term: unreadable, and not to be dropped
        elif pieces and soft and piece[0].marks("-") and not _related(piece):
            pieces[-1] += piece
        elif (
            mark
            and mark.kind == "prose"
            and piece[0].marks(*RELATIONS)
            and not _related(pieces[-1] if pieces else ())
        ):
            pieces.append([mark, *piece])
        else:
            pieces.append(piece)
    return pieces


def _sides(piece: list[Token], cell: int | None) -> Iterator[Side]:
    # A closing bracket too many, at the very end, can mean nothing.
    while piece and piece[-1].marks(".", ",", ";", "。", ":", "?", ")"):
        piece = piece[:-1]
    parts: list[tuple[Token | None, list[Token]]] = [(None, [])]
    for token in piece:
        if token.marks(*RELATIONS):
            parts.append((token, []))
        else:
            parts[-1][1].append(token)
    for index, (relation, side) in enumerate(parts):
        if side:
            sampled = any(mark and mark.marks("sim") for mark, _ in parts[index + 1 : index + 2])
            yield Side(relation.text if relation else "", _node(side, sampled), side[0].line, cell)
        elif relation and index + 1 == len(parts):
            yield Side(relation.text, Node("unread", text="it ends too soon"), relation.line, cell)


def _node(side: list[Token], sampled: bool) -> Node:
    try:
        if _size(side) > LONGEST:
            raise Unreadable(f"it is longer than {LONGEST:,} symbols")
        if sampled:
            whole = side[0].items if len(side) == 1 and side[0].text in "([" else side
            named = len(side) == 2 and side[0].text in ("p", "P")
            return parser.parse(side) if named else parser.conditional(whole)
        node = parser.parse(side)
        inputs = {n.args[1].key for n in node.walk() if n.op == "call" and len(n.args) == 2}
        if any(f"{key}'" in inputs for key in inputs):
            raise Unreadable("it holds two different inputs, one with a prime")
        if _depth(node) > tokens.DEEPEST:
            raise RecursionError
        return node
    except Unreadable as error:
        listed = re.fullmatch(r"[-+\d.,;/()\[\]{}^T]+", tokens.flattened(side).replace("frac", ""))
        unread = Node("unread", text="it spells out a matrix" if listed else str(error))
        if tokens.flattened(side[:2]).startswith("N("):  # still a claim about a distribution
            return Node("distribution", (parser.NOBODY, unread, unread), "normal")
        return unread
    except RecursionError:
        return Node("unread", text=f"it is nested more than {tokens.DEEPEST} deep")


def _size(side: Sequence[Token]) -> int:
    return sum(1 + _size(token.items) for token in side)


def _depth(node: Node) -> int:
    return 1 + max(map(_depth, node.args), default=0)
