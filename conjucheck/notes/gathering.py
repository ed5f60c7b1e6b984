"""Gather a note's premises, before any formula is judged.

`p(w) = N(0, s^2 I)` makes s the prior sd, and `p(w | t) = N(u, V)` makes u and V claims.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from conjucheck.claims.symbols import Prior
from conjucheck.notes import notation, roles
from conjucheck.notes.meanings import ALTERNATIVES, DATA, RESULTS, symbols_in
from conjucheck.notes.notation import Letters
from conjucheck.notes.premises import (
    FLAT,
    Assumption,
    Premises,
    defined,
    definition,
    is_matrix,
    meaning,
    scope_of,
    spread,
)
from conjucheck.notes.roles import Stated
from conjucheck.notes.scope import REGRESSION, SYSTEM, UNKNOWN_NOISE, Scope, World
from conjucheck.notes.statements import Statement, keys_of
from conjucheck.notes.tree import Node

ISOTROPIC = Prior(isotropic=True)
_NOISE = ("1/beta", "beta^-0.5", "beta", "beta^0.5")
_PRIOR: tuple[str, ...] = (
    "1/alpha",
    "alpha^-0.5",
    "alpha",
    "alpha^0.5",
    "alpha/beta",
    "beta/alpha",
)
_PRIOR += ("alpha^-0.5*beta^0.5", "2*alpha", "alpha/2")
# What a letter inside a parameter may be, by that parameter's meaning.
_CANDIDATES = {
    "m_0": ("m_0",),
    "S_0": ("S_0", "S_0_inv", "S_0*beta", "S_0_inv/beta"),
    "noise_covariance": ("noise_covariance", "1/noise_covariance"),
    "m_N": ("m_N", "S_N_inv*m_N", "S_N_inv*m_N/beta"),
    "S_N": ("S_N", "S_N_inv", "S_N*beta", "S_N_inv/beta"),
    "sigma2_N": ("sigma2_N", "sigma2_N^0.5"),
    "weight_variance": ("weight_variance", "weight_variance^0.5"),
    "Phi*m_0": (),
    **{name: (name, f"2*{name}") for name in ("a_0", "b_0", "a_N", "b_N")},
    **{f"1/{name}": (f"1/{name}", name) for name in ("Lambda", "L")},
    "Sigma": ("Sigma", "1/Sigma"),
}
_INVERSES = {"S_N": "S_N_inv", "S_N_inv": "S_N", "Sigma": "1/Sigma", "1/Sigma": "Sigma"}
_SIZES = ("N", "M")


def gather(
    statements: Sequence[Statement], letters: Letters, pinned: Letters, scope: Scope
) -> Premises:
    return _Gatherer(Premises({**letters, **pinned}), pinned, scope).run(statements)


class _Gatherer:
    def __init__(self, found: Premises, pinned: Letters, blank: Scope) -> None:
        self.found, self.pinned, self.blank = found, pinned, blank
        self.firm = False  # whether what is learned now rules out the table's own readings
        self.bound: set[tuple[str, str]] = set()

    def scope(self, family: str = REGRESSION) -> Scope:
        return scope_of(self.found, family, {}, self.blank)

    def run(self, statements: Sequence[Statement]) -> Premises:
        found = self.found
        for statement in statements:
            if pair := definition(statement):
                found.definitions.setdefault(*pair)
            for node in (node for side in statement for node in side.node.walk()):
                self.count(node)
            self.design(statement)
        found.keys = keys = set(keys_of(statements))
        if {"T", "Phi"} <= keys and not keys & {"t", "y"} and "T" not in found.definitions:
            found.letters.setdefault("T", (("t",),))
        distributions = [(p, each) for p, s in enumerate(statements) for each in roles.stated(s)]
        self.system([each for _, each in distributions])
        inside = [(p, each) for p, s in enumerate(statements) for each in roles.mentioned(s)]
        parts = {roles.role(each, self.scope(), found.pair) for _, each in distributions}
        priors = "prior" in parts
        # The noise comes first, as a prior may be scaled by it; the conclusions come last.
        for stage in (
            ("likelihood",),
            roles.PREMISES - {"likelihood"},
            set(roles.PARAMETERS) - roles.PREMISES,
        ):
            for place, each in [*distributions, *inside]:
                role = roles.role(each, self.scope(), found.pair)
                if role in stage and (
                    (place, each) in distributions
                    or role == "likelihood"
                    or (role == "prior" and not priors)
                ):
                    # A premise that is never judged cannot take the blame for being overruled.
                    self.firm = (place, each) not in distributions
                    self.distribution(place, each, str(role))
                    self.firm = False
            if "prior" in stage:
                for place, statement in enumerate(statements):
                    self.equation(place, statement)
        rests_on = self.scope().symbols(*(side.node for each in statements for side in each))
        if "posterior" in parts and not (found.assumptions or rests_on & {"S_0", "S_0_inv"}):
            found.assumptions.append(FLAT)
        found.assumptions.sort(key=lambda each: (each.place, each.stated))
        return found

    def count(self, node: Node) -> None:
        """The top of a sum over the targets is the number of points, whatever its letter."""
        if node.op in ("sum", "product") and node.args[2:] and node.args[2].op == "name":
            scope, top = self.scope(), node.args[2].key
            indexed = [n for n in node.args[0].names() if node.text in (n.sub, n.index)]
            if any(scope.first(n.text) == "t" for n in indexed) and scope.first(top) in (None, "M"):
                self.learn(top, "N", REGRESSION)

    def design(self, statement: Statement) -> None:
        """In (U^T U)^{-1} U^T v, U is the design and v the targets, whatever their letters."""
        node = statement[-1].node.bare()
        if node.op != "multiply" or node.args[0].op != "power" or node.args[-1].op != "name":
            return
        grams = (n.args[-2:] for n in node.args[0].walk() if n.op == "multiply")
        U = next(
            (b for a, b in grams if a.op == "transpose" and a.args == (b,) and b.op == "name"), None
        )
        left, v, letters = statement[0].node, node.args[-1], self.found.letters
        if U is None or U.key in letters or U.key in self.found.definitions or v == U:
            return
        self.learn(U.key, "Phi", REGRESSION)
        if v.key not in letters:
            self.learn(v.key, "t", REGRESSION)
        if left.op == "name" and letters.get(left.key, ((),))[0] == ("phi",):
            self.learn(left.key, "w", REGRESSION)

    def system(self, distributions: Sequence[Stated]) -> None:
        found, table = self.found, notation.letters_of(notation.tables()["linear-gaussian"])
        if premise := roles.system(distributions, self.scope()):
            effect, A, b = premise
            cause = next(n.key for n in effect.parameters[0].names() if n not in (A, b))
            found.pair, found.no_offset = (cause, effect.subject.key), b is None
            own = {A.key: "A", effect.subject.key: "y"} | ({b.key: "b"} if b else {})
            found.system = {**table, **notation.letters_of(own)}
        elif found.keys >= {"A", "L", "Lambda"} or found.keys >= {"A", "Sigma_x", "Sigma_y"}:
            found.pair, found.system = ("x", "y"), dict(table)

    def learn(self, key: str, sense: str, family: str) -> None:
        if key in self.pinned:
            return
        letters = self.found.system if family == SYSTEM else self.found.letters
        known = letters.get(key, ())
        if not known or known[0][0] in _SIZES:
            self.found.taught.add(key)
            known = ((_INVERSES[sense],),) if sense in _INVERSES else ()
        if (family, key) in self.bound:  # a second use of the letter, which adds to the first
            letters[key] = ((*letters[key][0], sense), *letters[key][1:])
        else:
            letters[key] = ((sense,), *(() if self.firm else known))
        self.bound.add((family, key))

    def solve(
        self, node: Node, truth: Node, world: World, candidates: Sequence[str], keys: Sequence[str]
    ) -> bool:
        """Find what one of `keys` must mean for `node` to be `truth`."""
        scope = self.scope(world.family)
        for key in keys:
            for candidate in candidates:
                if fits(scope.having({key: (candidate,)}), truth, node, world):
                    self.learn(key, candidate, world.family)
                    return True
        return False

    def free(self, node: Node, family: str) -> list[str]:
        letters = self.found.system if family == SYSTEM else self.found.letters
        heads = [n for n in _heads(node) if n.text not in ("I", "pi")]
        return list(
            dict.fromkeys(n.key for n in heads if letters.get(n.key, (_SIZES,))[0][0] in _SIZES)
        )

    def distribution(self, place: int, each: Stated, role: str) -> None:
        family = (
            SYSTEM
            if role in roles.OF_THE_SYSTEM
            else UNKNOWN_NOISE
            if "noise" in role
            else REGRESSION
        )
        world = World(
            family, ISOTROPIC, (("b", 0.0),) * (family == SYSTEM and self.found.no_offset)
        )
        if family == UNKNOWN_NOISE:
            self.unknown_noise(place)
        if role == "noise conditional":
            self.conditional(each)
        if role == "noise conditional" or each.family == "student":
            return
        read = [
            text is None or self.parameter(node, text, world, role in roles.PREMISES)
            for node, text in reversed(
                list(zip(each.parameters, roles.PARAMETERS[role], strict=True))
            )
        ]
        mean, covariance = each.parameters
        if role == "prior":
            level = constant(covariance, self.scope())
            scalar = "alpha" in self.scope().symbols(covariance) or level is not None
            prior = Prior(constant(mean, self.scope()) == 0, scalar)
            odd = not (read[0] or level) or not (read[1] or prior.zero_mean)
            self.found.assumptions.append(Assumption(place, prior, True, level and 1 / level, odd))
        elif role == "likelihood" and (level := constant(covariance, self.scope())):
            self.found.beta = 1 / level

    def conditional(self, each: Stated) -> None:
        """In a Gibbs step, letters such as a_n and b_n are not those of the marginal posterior."""
        for node, text in zip(each.parameters, roles.PARAMETERS["noise conditional"], strict=True):
            if node.op == "name" and text and node.key not in self.pinned:
                self.found.letters[node.key] = ((text, *ALTERNATIVES[text]),)

    def parameter(self, node: Node, text: str, world: World, premise: bool) -> bool:
        """Whether the parameter is, or can be made, what its place says that it is."""
        scope, truth = self.scope(world.family), meaning(text)
        keys = [name.key for name in _heads(node) if name.text != "I"]
        free = self.free(node, world.family)
        if (premise or not free) and fits(scope, truth, node, world):
            self.bound |= {(world.family, key) for key in keys}
            return True
        matrices = _CANDIDATES.get(text, (text,))
        if not premise:
            # A letter inside a whole formula is the author's shorthand, and no claim of its own.
            letters = self.found.system if world.family == SYSTEM else self.found.letters
            senses = [letters[key][0][0] for key in keys if key in letters and key not in free]
            if any(symbols_in(sense) & DATA for sense in senses):
                return False
            # Beside the noise, as in S_N / beta, a matrix is one that the noise scales.
            scaled = "beta" in scope.symbols(node) and len(keys) > 1
            varied = [key for key in keys if scaled or len(letters.get(key, ())) > 1]
            loose = [
                key
                for key in keys
                if not any(symbols_in(s) & RESULTS for s in letters.get(key, ((),))[0])
            ]
            return self.solve(
                node, truth, world, matrices, free or varied or (loose if node.op == "name" else [])
            )
        if (
            text == "noise_covariance"
            and fits(scope, meaning("beta^-0.5"), node, world)
            and "sigma" in node.key
        ):
            self.found.by_sd = True
            return True
        scalars = {"S_0": _PRIOR, "noise_covariance": _NOISE}.get(text, ())
        small = any(name.text == "I" for name in node.names()) or not any(
            key[0].isupper() for key in keys
        )
        candidates = (*scalars, *matrices) if small else (*matrices, *scalars)
        unbound = [key for key in keys if (world.family, key) not in self.bound]
        if len(free) > 1 or scope.symbols(node) & DATA:
            return False
        return self.solve(node, truth, world, candidates, free or unbound[::-1])

    def equation(self, place: int, statement: Statement) -> None:
        """Such as m_0 = 0, S_0 = I / alpha, or beta = 1 / s^2."""
        scope, left, right = self.scope(), statement[0].node, statement[-1].node
        found, world = self.found, World(prior=ISOTROPIC)
        rests_on = scope.symbols(*(side.node for side in statement))
        if rests_on & {"a_0", "b_0", "a_N", "b_N"}:
            self.unknown_noise(place)
        own = (
            scope.symbols(left) if defined(left) and statement[1].relation in ("=", ":=") else set()
        )
        hyperparameter = own and own <= {"alpha", "beta", "S_0", "S_0_inv"} and not rests_on & DATA
        if hyperparameter and len(free := self.free(right, REGRESSION)) == 1:
            self.solve(right, left, world, (*_PRIOR, *_NOISE), free)
            rests_on |= self.scope().symbols(right)
        before = [each for each in found.assumptions if each.place <= place]
        last = max(before, key=lambda each: each.place, default=Assumption(0, Prior(), False))
        level = constant(right, scope)
        if own == {"beta"} and level and level > 0:
            # At beta = e, the logarithm of the left side is its power of beta.
            unit = scope.results(left, World(fixed=(("beta", math.e),)), {})[0]
            found.beta = (
                level ** (1 / math.log(unit)) if isinstance(unit, float) and unit != 1 else None
            )
        elif own and own <= {"S_0", "S_0_inv", "alpha"} and level == 0:
            found.assumptions.append(replace(FLAT, place=place))
        elif own == {"m_0"} and level == 0:
            found.assumptions.append(
                replace(last, place=place, prior=replace(last.prior, zero_mean=True))
            )
        elif "alpha" in rests_on and not last.prior.isotropic:
            prior = Prior(last.prior.zero_mean or "m_0" not in rests_on, True)
            found.assumptions.append(Assumption(place, prior, False))
        elif (
            statement[1].relation == "propto"
            and "w" in rests_on
            and not rests_on & DATA
            and not right.has("given", "distribution", "function")
        ):
            found.assumptions.append(replace(FLAT, place=place))

    def unknown_noise(self, place: int) -> None:
        start = self.found.unknown_noise_from
        self.found.unknown_noise_from = place if start is None else min(start, place)


def _heads(node: Node) -> Iterator[Node]:
    """The names in a tree, but for the arguments of calls."""
    if node.op == "name":
        yield node
    for arg in node.args[:1] if node.op == "call" else node.args:
        yield from _heads(arg)


def fits(scope: Scope, truth: Node, node: Node, world: World) -> bool:
    matrix = truth.op == "meaning" and is_matrix(truth.text)
    return scope.equal(truth, spread(node) if matrix else node, [world])


def constant(node: Node, scope: Scope) -> float | None:
    """The value of a number, or of a number times I."""
    if any(name.text != "I" for name in node.names()) or scope.obstacle(node, [World()]):
        return None
    value = scope.results(node, World(), {})[0]
    value = getattr(value, "scale", value)
    return value if isinstance(value, float) else None
