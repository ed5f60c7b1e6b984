"""One side of a formula against what it should equal, under the priors that a note allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from conjucheck.claims.symbols import Prior
from conjucheck.notes import printing
from conjucheck.notes.evaluation import Unknown
from conjucheck.notes.premises import FLAT, Assumption, Premises
from conjucheck.notes.scope import REGRESSION, SYSTEM, UNKNOWN_NOISE, Attempt, Scope, Senses, World
from conjucheck.notes.statements import Side
from conjucheck.notes.tree import Node

# "open" is a formula for a known quantity that is neither right nor wrong; "passed over", the rest.
type Status = Literal["right", "wrong", "open", "passed over"]

_AHEAD = 2  # statements: "m_N = ..., where S_N^-1 = alpha I + ..." narrows the prior of both
OF_THE_PRIOR = {"m_N", "S_N", "S_N_inv", "sigma2_N", "predictive_mean", "log_evidence"}
OF_THE_PRIOR |= {"weight_variance", "marginal_covariance", "a_N", "b_N", "m_0", "S_next", "m_next"}
_SIGNS = {
    "to": r"\to",
    "propto": r"\propto",
    "sim": r"\sim",
    "approx": r"\approx",
    "<": r"\lessgtr",
}


@dataclass(frozen=True)
class Ruling:
    status: Status
    side: Side
    shown: str  # LaTeX: the formula as it was read
    reason: str = ""
    hint: str | None = None
    left: Node | None = None
    right: Node | None = None
    attempts: tuple[Attempt, ...] = ()  # one if it is right; if wrong, under each reading
    scope: Scope | None = None


def shown(*sides: Side) -> str:
    parts = [printing.latex(sides[0].node)]
    parts += [
        f"{_SIGNS.get(side.relation) or '='} {printing.latex(side.node)}" for side in sides[1:]
    ]
    return " ".join(parts)


def passed(statement: Sequence[Side], side: Side, reason: str) -> Ruling:
    first = statement[0]
    return Ruling(
        "passed over",
        side,
        shown(first, *([side] if side is not first else statement[1:2])),
        reason,
    )


@dataclass(frozen=True)
class Court:
    """The standing of one statement: its place, its letters, and the priors in force there."""

    premises: Premises
    place: int
    scopes: dict[str, Scope]
    default: Prior  # before the note states one
    declared: bool
    seed: int

    @property
    def scope(self) -> Scope:
        return self.scopes[REGRESSION]

    def having(self, changes: Senses) -> "Court":
        return replace(self, scopes={**self.scopes, REGRESSION: self.scope.having(changes)})

    @property
    def assumption(self) -> Assumption:
        before = [each for each in self.premises.assumptions if each.place <= self.place]
        start = Assumption(0, self.default, self.declared)
        return start if self.declared or not before else before[-1]

    def worlds(
        self, family: str, prior: Prior | None = None, alpha: float | None = None
    ) -> list[World]:
        """With no `prior`, the general one and then the widest in which alpha exists."""
        if family == SYSTEM:
            return [World(family, Prior(), (("b", 0.0),) * self.premises.no_offset, self.seed)]
        fixed = {
            "alpha": alpha,
            "beta": self.premises.beta if prior and family == REGRESSION else None,
        }
        numbers = tuple((name, value) for name, value in fixed.items() if value)
        priors = [prior] if prior else [Prior(), Prior(isotropic=True)]
        return [World(family, each, numbers, self.seed) for each in priors]

    def families(self) -> list[str]:
        start = self.premises.unknown_noise_from
        unknown = start is not None and self.place >= start - 2 * _AHEAD
        return [REGRESSION, *[UNKNOWN_NOISE] * unknown, *[SYSTEM] * (SYSTEM in self.scopes)]

    def scope_for(self, family: str) -> Scope:
        return self.scopes[SYSTEM if family == SYSTEM else REGRESSION]

    def obstacle(self, node: Node, families: Sequence[str] = ()) -> Exception | None:
        errors = [
            self.scope_for(f).obstacle(node, self.worlds(f)) for f in families or self.families()
        ]
        return errors[0] if all(errors) else None

    def _narrower(self) -> Iterator[Assumption]:
        yield self.assumption
        later = [each for each in self.premises.assumptions if each.place > self.place]
        if (
            later
            and not self.declared
            and (later[0].place <= self.place + _AHEAD or not self.assumption.stated)
        ):
            yield later[0]

    def compare(
        self, left: Node, right: Node, families: Sequence[str] = ()
    ) -> tuple[bool, list[Attempt]]:
        """Whether they are equal, with the attempt that shows it or with all that failed."""
        failed: list[Attempt] = []
        for family in families or self.families():
            scope = self.scope_for(family)
            own: list[Attempt] = []
            for world in self.worlds(family):
                own = own or list(_until_one_holds(scope.attempts(left, right, world)))
            if own and own[-1].holds:
                return True, own[-1:]
            for each in self._narrower() if own and family != SYSTEM else ():
                # A formula that names m_0 claims to be right for any.
                zero = each.prior.zero_mean and "m_0" not in scope.symbols(right)
                prior = Prior(zero, each.prior.isotropic or own[0].world.prior.isotropic)
                narrow = list(
                    _until_one_holds(
                        scope.attempts(left, right, *self.worlds(family, prior, each.alpha))
                    )
                )
                if narrow and narrow[-1].holds:
                    return True, narrow[-1:]
                own = narrow if narrow and each == self.assumption else own
            failed += own
        return False, failed

    def rule(
        self,
        side: Side,
        shown: str,
        left: Node,
        right: Node,
        families: Sequence[str] = (),
        *,
        restated: bool = False,
    ) -> Ruling:
        """`left` is taken to be right."""
        holds, attempts = self.compare(left, right, families)
        scope = self.scope_for(attempts[0].world.family if attempts else REGRESSION)
        ruling = Ruling(
            "right" if holds else "wrong",
            side,
            shown,
            "",
            None,
            left,
            right,
            tuple(attempts),
            scope,
        )
        if holds:
            return ruling
        if doubt := self._other_case(left, right, families):
            return replace(ruling, status="open", reason=doubt)
        if not attempts:
            error = self.obstacle(right, families) or self.obstacle(left, families)
            reason = f"It cannot be read: {error or 'its sides share no problem'}."
            hint = None
            if isinstance(error, Unknown):
                hint = f"Say what the letter is, as in --symbol '{printing.letter(error.key)}=S_0'."
            return replace(ruling, status="open", reason=reason, hint=hint)
        doubt, hint = self._doubt(left, right, attempts[0], restated)
        return replace(ruling, status="open", reason=doubt, hint=hint) if doubt else ruling

    def _doubt(
        self, left: Node, right: Node, failed: Attempt, restated: bool
    ) -> tuple[str, str | None]:
        assumption, world = self.assumption, failed.world
        scope = self.scope_for(world.family)
        if any(node.text == "ambiguous" for node in right.walk()):
            return "It fails if a/bc means (a/b) c, but may mean a/(bc).", r"Write it with \frac."
        terms = [node.args for node in right.walk() if node.op == "add"]
        if any(
            a.text == "1" and b.op == "negate" and scope.symbols(b) == {"t"} for a, b, *_ in terms
        ):
            return "It fails for linear regression, but looks like logistic regression.", None
        if world.family == SYSTEM or not scope.symbols(left) & OF_THE_PRIOR:
            return "", None
        lone = any(
            n.sub in ("n", "i") and scope.first(n.text) in ("phi", "t") for n in right.names()
        )
        single = replace(world, fixed=(*world.fixed, ("N", 1)))
        if lone and not right.has("sum") and scope.equal(left, right, [single]):
            return "It is right for one data point only.", "For all the data, it needs a sum."
        taught = any(name.key in self.premises.taught for name in left.names())
        flat = self.worlds(world.family, FLAT.prior, FLAT.alpha)
        if taught and not assumption.stated and scope.equal(left, right, flat):
            return "It is right only under a flat prior, which the note does not state.", None
        if restated and scope.equal(left, right, flat):
            return (
                "It is right only under a flat prior, and is not the first formula for this.",
                None,
            )
        if assumption.alpha == FLAT.alpha and scope.symbols(left) & {"a_N", "b_N"}:
            return "It is not the update of a proper prior, and the note's prior is improper.", None
        if assumption.odd:
            return (
                "It fails under a Gaussian prior, but the note's own prior could not be read.",
                None,
            )
        if not (
            self.declared or "m_0" in scope.symbols(right) or (assumption.stated and not restated)
        ):
            zero = replace(world, prior=replace(world.prior, zero_mean=True))
            if scope.equal(left, right, [zero]):
                return (
                    "It is right only for m_0 = 0, and never names m_0: a term may be missing.",
                    "If the prior has mean zero, state it in the note, or use --prior zero-mean.",
                )
        return "", None

    def _other_case(self, left: Node, right: Node, families: Sequence[str]) -> str | None:
        """Case is never folded silently: it may be a slip of the pen, or the error itself."""
        for key in dict.fromkeys(name.key for name in right.names()):
            *accents, base = key.split(" ")
            other = " ".join([*accents, base[0].swapcase() + base[1:]])
            senses = self.scope.senses.get(other)
            # Where both cases mean the same, or one is only a size, there is nothing to try.
            idle = senses in (None, self.scope.senses.get(key), ("N",), ("M",))
            if senses and not idle and self.having({key: senses}).compare(left, right, families)[0]:
                written, meant = printing.letter(key), printing.letter(other)
                return f"It is right only if {written} is read as {meant}."
        return None


def _until_one_holds(attempts: Iterator[Attempt]) -> Iterator[Attempt]:
    for attempt in attempts:
        yield attempt
        if attempt.holds:
            return
