"""Go through a note from top to bottom, under one reading of its letters, and rule on each line."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from conjucheck.claims.symbols import Prior
from conjucheck.notes import distributions, excuses, notation, premises, roles
from conjucheck.notes.evaluation import WEIGHTS, Definition, Optimum, Sense, Unknown
from conjucheck.notes.meanings import DATA, ESTIMATES, RESULTS
from conjucheck.notes.premises import Premises, defined, meaning
from conjucheck.notes.printing import latex
from conjucheck.notes.rulings import Court, Ruling, Status, passed, shown
from conjucheck.notes.scope import REGRESSION, SYSTEM, Scope
from conjucheck.notes.statements import Side, Statement
from conjucheck.notes.tree import Node, is_zero

_COSTS = ("E_D", "2*E_D", "E_D/N", "2*E_D/N")
# What a letter of the note's own may turn out to be.
_RECOGNISED: tuple[str, ...] = (
    *_COSTS,
    "w_ML",
    "pseudo_inverse",
    "S_N_inv",
    "S_N",
    "m_N",
    "w_penalised",
)
_RECOGNISED += ("sigma2_N", "predictive_mean", "log_likelihood", "log_evidence")
_KEPT_COSTS = 3
_NEARBY = 3  # lines


class Reader:
    def __init__(
        self,
        found: Premises,
        choices: Mapping[str, int],
        blank: Scope,
        default: Prior,
        declared: bool,
        seed: int,
    ) -> None:
        families = [REGRESSION, *[SYSTEM] * bool(found.system)]
        scopes = {family: premises.scope_of(found, family, choices, blank) for family in families}
        self.court = Court(found, 0, scopes, default, declared, seed)
        self.found, self.tabled = found, scopes[REGRESSION]
        self.costs: list[Node] = []
        self.stated: set[str] = set()  # letters whose formula has been seen

    @property
    def scope(self) -> Scope:
        return self.court.scope

    def assign(self, key: str, *senses: Sense) -> None:
        scopes = {
            family: scope.having({key: senses})
            if family == REGRESSION or not isinstance(scope.first(key), str)
            else scope
            for family, scope in self.court.scopes.items()
        }
        self.court = replace(self.court, scopes=scopes)

    def read(self, statements: Sequence[Statement]) -> list[list[Ruling]]:
        rulings = []
        special: Statement = ()
        for place, statement in enumerate(statements):
            self.court = replace(self.court, place=place)
            own = [
                r
                for each in roles.stated(statement)
                for r in distributions.rule(self.court, self.tabled, statement, each)
            ]
            if not roles.stated(statement):
                own = list(self.chain(statement))
            if special and statement[0].line - special[0].line <= _NEARBY:
                reason = f"It fails in general, and may be meant for {shown(*special[:2])}."
                own = [
                    replace(r, status="open", reason=reason) if r.status == "wrong" else r
                    for r in own
                ]
            special = statement if self.is_special_case(statement) else ()
            rulings.append(
                own or [passed(statement, statement[-1], "It states nothing that is known.")]
            )
        return rulings

    def is_special_case(self, statement: Statement) -> bool:
        """Such as alpha -> 0, N = 0 or X^T X = I, after which a formula may hold for that alone."""
        left, right = statement[:2]
        rests_on = self.scope.symbols(left.node)
        extreme = right.relation == "to" or (
            right.relation == "=" and (is_zero(right.node) or right.node.key == "I")
        )
        return extreme and bool(rests_on) and rests_on <= {"alpha", "beta", "N", "Phi"}

    def chain(self, statement: Statement) -> Iterator[Ruling]:
        """Each run of equalities, link by link."""
        for node in (node for side in statement for node in side.node.walk()):
            if node.op == "optimum":
                self.note_cost(roles.known_probability(node.args[0], self.scope, self.found.pair))
        runs: list[list[Side]] = []
        for side in statement:
            if side.relation not in ("=", ":="):
                runs.append([])
            runs[-1].append(side)
        for run in runs:
            if len(run) > 1:
                yield from self.equalities(run)

    def note_cost(self, node: Node) -> None:
        if "w" in self.scope.symbols(node) | {
            "w" for s in self.scope.symbols(node) if s.startswith(("E_", "log_"))
        }:
            self.costs = [node, *(cost for cost in self.costs if cost != node)][:_KEPT_COSTS]

    def court_for(self, run: Sequence[Side]) -> Court:
        """An estimate is any that the note's costs allow, or a variable where it is used as one."""
        scope, nodes = self.scope, [node for side in run for node in side.node.walk()]
        variables = {arg.key for n in nodes if n.op == "gradient" for arg in n.args[1:]}
        changes: dict[str, tuple[Sense, ...]] = {}
        for key in scope.letters(*(side.node for side in run)):
            if key in variables and scope.first(key) in ESTIMATES:
                changes[key] = ("w",)
            elif "w_penalised" in scope.senses[key]:
                changes[key] = self.estimates(
                    run, [s for s in scope.senses[key] if isinstance(s, str)]
                )
        return self.court.having(changes) if changes else self.court

    def estimates(
        self, run: Sequence[Side], allowed: Sequence[str] = ESTIMATES
    ) -> tuple[Sense, ...]:
        """The likeliest first, as a slip is described against it."""
        rests_on = self.scope.symbols(*(side.node for side in run[1:])) | (
            self.scope.symbols(run[0].node) - RESULTS
        )
        penalised = "alpha" in rests_on
        own = [Optimum(cost) for cost in self.costs]
        weighted = [
            each
            for each in own
            if "alpha" in self.scope.symbols(each.cost)
            and self.court.compare(each.cost, each.cost)[0]  # it has a value, and its shapes fit
        ]
        if penalised and weighted:  # its solution must be that of its own cost
            return (
                *weighted,
                *(
                    ["m_N"]
                    if "m_N" in allowed and "lambda" not in self.scope.letters(run[-1].node)
                    else []
                ),
            )
        first = (
            "m_N"
            if rests_on & {"S_0", "S_0_inv", "S_N", "S_N_inv", "m_0"}
            else "w_penalised"
            if penalised
            else "w_ML"
        )
        return (*sorted(allowed, key=lambda name: name != first), *own)

    def equalities(self, run: list[Side]) -> Iterator[Ruling]:
        court = self.court_for(run)
        nodes = [
            roles.known_probability(side.node.bare(), court.scope, self.found.pair) for side in run
        ]
        if any(node.op in ("product", "distribution") or _probability(node) for node in nodes):
            nodes = [Node("function", (node,), "ln") for node in nodes]  # a likelihood underflows
        left, own = (
            defined(run[0].node),
            premises.definition(
                tuple(replace(s, relation="=" * bool(i)) for i, s in enumerate(run))
            ),
        )
        start = 0
        if left and not self.is_result(left[0], run):
            bare_weights = court.scope.first(left[0].key) == "w" and not left[1]
            rests_on = court.scope.symbols(nodes[-1])
            if bare_weights and "t" in rests_on and not rests_on & {"w", "E_D", "residual"}:
                court = court.having({left[0].key: self.estimates(run)})
            else:
                yield from self.define(run, nodes, left, court)
                start = 1
        elif own and not left and self.is_own(own[0]) and (right := defined(run[-1].node)):
            yield from self.define([run[-1], *run[:-1]], [nodes[-1], *nodes[:-1]], right, court)
            run, nodes = run[:-1], nodes[:-1]
        claim = start == 0 and (
            bool(left)
            or bool(court.scope.symbols(nodes[0]) & {"log_evidence"} and nodes[0].op == "function")
        )
        rulings = list(self.links(run, nodes, start, court))
        judged = any(ruling.status in ("right", "wrong") for ruling in rulings)
        for ruling in rulings:
            # An unread side leaves a known quantity open only if no other side settles it.
            unread = (
                ruling.status == "open" and not ruling.attempts and "only if" not in ruling.reason
            )
            final = ruling.side is run[-1] and not ruling.side.node.has(
                "optimum", "integral", "given"
            )
            yield (
                replace(ruling, status="passed over")
                if unread and (judged or not (claim and final))
                else ruling
            )
        if left and start == 0:
            self.stated.add(left[0].key)

    def is_own(self, key: str) -> bool:
        return isinstance(self.scope.first(key), Definition)

    def is_result(self, letter: Node, run: Sequence[Side]) -> bool:
        """Whether the run gives a formula for a known quantity."""
        for family in self.court.families():
            scope = self.court.scope_for(family)
            sense = scope.first(letter.key)
            if not isinstance(sense, str) or not scope.symbols(letter) & RESULTS:
                continue
            others = [side.node for side in run[1:]]
            if sense == "phi_0":
                return others[-1].op == "number"
            # A letter that only a distribution explains may be in general use elsewhere.
            if letter.key in self.found.taught or family == SYSTEM:
                if scope.symbols(*others) & (DATA | RESULTS | {"a_0"}):
                    return True
            elif not all(map(excuses.is_numerical, others)):
                return True
        return False

    def define(
        self,
        run: Sequence[Side],
        nodes: Sequence[Node],
        left: tuple[Node, tuple[str, ...], float],
        court: Court,
    ) -> Iterator[Ruling]:
        """A letter is given a meaning. That is judged only where it is, or was, something known."""
        letter, parameters, power = left
        key, scope = letter.key, court.scope
        readable = [
            (side, node)
            for side, node in zip(run[1:], nodes[1:], strict=True)
            if not court.obstacle(node)
        ]
        side, body = next(
            ((s, n) for s, n in readable if not defined(n)),
            readable[0] if readable else (run[1], None),
        )
        text, stated = shown(run[0], side), passed(run, side, f"It defines {latex(letter)}.")
        model = parameters and f"{key}()" in self.tabled.senses
        if body is None:
            error = court.obstacle(nodes[1])
            strange = isinstance(error, Unknown) and not any(
                n.sub.isdigit() for n in nodes[1].names()
            )
            if (model and strange and "w" in scope.symbols(nodes[1])) or (
                self.is_own(key) and not model
            ):
                self.assign(
                    f"{key}()" if model else key, Definition(nodes[1], parameters, power, side.line)
                )
            # An estimate under a subscript of its own, such as that of a smaller model.
            estimate = scope.first(letter.text) in ESTIMATES and "t" in scope.symbols(nodes[1])
            status: Status = "open" if estimate and not nodes[1].has("optimum") else "passed over"
            yield replace(stated, status=status, reason=f"It cannot be read: {error}.")
            return
        new = Definition(body, parameters, power, side.line)
        if key in [name.key for name in body.names()] and not model:
            yield passed(run, side, "It is a step of an iteration.")
            return
        known = scope.first(key)
        before = isinstance(known, Definition) and key in self.stated
        if before and not court.compare(body, body)[0]:  # later lines must not inherit this
            yield Ruling(
                "open", side, text, f"It restates {latex(letter)} in shapes that do not fit."
            )
            return
        if (model or isinstance(known, str) or before) and court.compare(nodes[0], body)[0]:
            yield court.rule(side, text, nodes[0], body) if before and known != new else stated
            return
        rests_on = scope.symbols(body)
        if known == "alpha/beta" and court.compare(meaning("beta/alpha"), body)[0]:
            yield replace(court.rule(side, text, nodes[0], body), hint="It is upside down.")
            return
        if model or (isinstance(known, str) and not premises.is_cost([known])):
            # The data keep their meaning. A size or a hyperparameter's letter may be taken over.
            if model or (scope.symbols(letter) <= {"N", "M", "alpha", "beta"} and body.names()):
                self.assign(f"{key}()" if model else key, new)
            yield stated
            return
        if (
            before
            and "w" in rests_on
            and rests_on <= {"Phi", "t", "phi", "w", "N"}
            and self.is_squares(nodes[0], court)
            and not self.is_squares(body, court)
        ):
            yield court.rule(side, text, nodes[0], body)
            return
        self.assign(
            key, new, *(scope.senses[key] if before and "w" in rests_on else ())[:_KEPT_COSTS]
        )
        self.stated.add(key)
        self.note_cost(body)
        for candidate in _RECOGNISED if rests_on & (DATA | RESULTS) and not defined(body) else ():
            if court.compare(meaning(candidate), body, [REGRESSION])[0]:
                yield court.rule(side, text, meaning(candidate), body, [REGRESSION])
                return
        usual = notation.usual().get(key, ((),))[0] if "w" not in rests_on else ()
        # The prior and the design in one matrix can hardly be anything but the posterior's.
        combined = bool(rests_on & {"alpha", "S_0", "S_0_inv"} and rests_on & {"Phi", "phi"})
        combined &= "S_N" in usual and "N" not in court.scope.symbols(_unsummed(body))
        if usual and (
            rests_on & (RESULTS | {"t"}) or (key == "H" and "Phi" in rests_on) or combined
        ):
            rulings = [
                court.rule(side, text, _raised(meaning(each), power), body, [REGRESSION])
                for each in usual
            ]
            reason = f"It is none of the things that {latex(letter)} usually stands for."
            right = next((ruling for ruling in rulings if ruling.status == "right"), None)
            doubt = Ruling("open", side, text, reason, "Use --symbol to say what it is.")
            yield right or (rulings[0] if combined and usual[0] == "S_N" else doubt)
            return
        # Whatever its letter, an inverse times the targets whose shapes do not fit is no solution.
        solves = rests_on >= {"Phi", "t"} and "w" not in rests_on and "^{-1}" in latex(body)
        ruling = court.rule(side, text, meaning("w_ML"), body, [REGRESSION]) if solves else stated
        broken = ruling.status == "wrong" and any(t.complaint for t in ruling.attempts[0].trials)
        yield ruling if broken else stated

    def is_squares(self, node: Node, court: Court) -> bool:
        """Whether `node` is the sum of squares, but for a factor and a constant."""
        slopes = [Node("gradient", (each,)) for each in (node, *map(meaning, _COSTS))]
        return any(court.compare(slope, slopes[0], [REGRESSION])[0] for slope in slopes[1:])

    def links(
        self, run: Sequence[Side], nodes: Sequence[Node], start: int, court: Court
    ) -> Iterator[Ruling]:
        """A side is blamed if it equals none before it. One that only repeats an error is not."""
        earlier: list[tuple[Node, bool]] = []  # with whether it is sound
        restated = bool((left := defined(run[0].node)) and left[0].key in self.stated)
        for side, node in list(zip(run, nodes, strict=True))[start:]:
            text = shown(run[0], side)
            if not earlier:
                error = court.obstacle(node)
                if not error:
                    earlier.append((node, True))
                elif side is run[0] and len(run) == 2:
                    yield passed(run, run[1], f"It cannot be read: {error}.")
                continue
            same = next(
                (sound for other, sound in earlier if self.same(other, node, run, court)), None
            )
            sound_side = next(other for other, sound in earlier if sound)
            if same is False:
                yield Ruling("passed over", side, text, "It follows from the wrong line before it.")
                earlier.append((node, False))
                continue
            other = next(
                (o for o, s in earlier if s and self.same(o, node, run, court)), sound_side
            )
            at = (
                self.at_optimum(court, run) if same and not court.compare(other, node)[0] else court
            )
            if not same and is_zero(node) | is_zero(other):
                at = self.at_optimum(court, run)
            ruling = at.rule(side, text, other, node, restated=restated)
            if excuse := excuses.excuse(ruling, other, node, court, self.scope):
                ruling = Ruling("passed over", side, text, excuse)
            yield ruling
            if ruling.status in ("right", "wrong") and not is_zero(node):
                earlier.append((node, ruling.status == "right"))

    def at_optimum(self, court: Court, run: Sequence[Side]) -> Court:
        return court.having({WEIGHTS: self.estimates(run)})

    def same(self, left: Node, right: Node, run: Sequence[Side], court: Court) -> bool:
        """Equal for any weights or, where that is what such an equation means, at the optimum."""
        if court.compare(left, right)[0]:
            return True
        rests_on = court.scope.symbols(left, right)
        if not rests_on & {"w", "E_D", "log_likelihood", "log_posterior", "residual"}:
            return False
        holds, attempts = self.at_optimum(court, run).compare(left, right)
        if not holds or (
            any(is_zero(side.node) for side in run)
            and (is_zero(left) or is_zero(right) or is_zero(run[0].node))
        ):
            return holds
        # Two gradients both vanish there, and two costs may meet, without being equal.
        expected = attempts[0].trials[0].expected
        derived = any(side.node.has("gradient") for side in run)
        return (
            bool(expected.any())
            and not derived
            and (expected.ndim > 0 or bool(defined(run[0].node)))
        )


def _unsummed(node: Node) -> Node:
    """Without the limits of its sums."""
    return node.with_args(*map(_unsummed, node.args[:1] if node.op == "sum" else node.args))


def _probability(node: Node) -> bool:
    return node.op == "function" and node.args[0].op == "meaning" and node.text == "exp"


def _raised(node: Node, power: float) -> Node:
    return node if power == 1 else Node("power", (node, Node("number", text=str(power))))
