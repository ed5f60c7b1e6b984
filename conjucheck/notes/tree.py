"""A formula as a small tree. Products do not commute."""

from dataclasses import dataclass, replace
from functools import cached_property


class Unreadable(Exception):
    """A formula cannot be read. The message says why, to follow "cannot be read: "."""


@dataclass(frozen=True)
class Node:
    """`op` says what it is, and what `args` and `text` hold:

    number: text.  name: text is the letter with its accent, `sub` and `index` its scripts.
    add, multiply: any args.  negate, transpose, dagger, abs, bracket: one.  divide, power: two.
    norm: one, and text is its order.  function: one, and text is ln, exp, det, tr, diag or sqrt.
    call: the name, then its arguments.  gradient, optimum: the body, then the variable if given.
    sum, product: the body, then the limits if given; text is the index.  integral: the factors.
    given: the subject and the conditions, each a list; text is p, E, Var or empty.
    distribution: a `given`, then the parameters; text is normal, gamma or other.
    dot: a factor that follows a dot.  unread: text says why.
    meaning: text is one of `meanings`, put in for a probability or a moment that is known.
    """

    op: str
    args: tuple["Node", ...] = ()
    text: str = ""
    sub: str = ""
    index: str = ""  # as in x^{(i)}

    # A note's every formula is looked up many times over, so a node keeps what it has worked out.
    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.args, self.text, self.sub, self.index))

    @cached_property
    def key(self) -> str:
        """A name as the notation tables spell it, such as "S_N" or "hat w"."""
        return self.text + (f"_{self.sub}" if self.sub else "")

    @cached_property
    def _nodes(self) -> tuple["Node", ...]:
        return (self, *(node for arg in self.args for node in arg.walk()))

    def walk(self) -> tuple["Node", ...]:
        return self._nodes

    def has(self, *ops: str) -> bool:
        return any(node.op in ops for node in self._nodes)

    def names(self) -> list["Node"]:
        return [node for node in self._nodes if node.op == "name"]

    def bare(self) -> "Node":
        """Without the brackets around the whole."""
        return self.args[0].bare() if self.op == "bracket" else self

    def with_args(self, *args: "Node") -> "Node":
        return replace(self, args=args)


def name(text: str) -> Node:
    return Node("name", text=text)


def is_zero(node: Node) -> bool:
    node = node.bare()
    return (node.op == "number" and not float(node.text)) or (
        node.op == "transpose" and is_zero(node.args[0])
    )
