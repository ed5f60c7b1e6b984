"""What a note's letters mean at one place in it, and formulas compared under those meanings."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice, product
from typing import Any

import numpy as np

from conjucheck.checks import trials
from conjucheck.checks.formulas import problems_of
from conjucheck.checks.trials import Trial
from conjucheck.claims.symbols import Prior, Undefined
from conjucheck.families import FAMILIES
from conjucheck.families.awkward import REPEATS
from conjucheck.notes import algebra
from conjucheck.notes.algebra import ShapeError, Value
from conjucheck.notes.evaluation import ROW, WEIGHTS, Definition, Evaluator, Optimum, Sense
from conjucheck.notes.meanings import Problem, symbols_in
from conjucheck.notes.tree import Node, Unreadable

FAMILIES_READ = REGRESSION, UNKNOWN_NOISE, SYSTEM = "regression", "unknown-noise", "linear-gaussian"
_SHAPES = 8  # the smaller problems: sums and derivatives are worked out term by term
FLAT_ALPHA = 1e-13
_LEAST_TRIALS = 2
_MOST_READINGS = 40
_TOLERANCE, _DERIVATIVE_TOLERANCE = 1e-7, 1e-5

type Senses = Mapping[str, tuple[Sense, ...]]
# A value, or a shape error, or None where the problem has no such value.
type Result = Value | ShapeError | None


@dataclass(frozen=True)
class World:
    """The problems on which a formula is tried."""

    family: str = REGRESSION
    prior: Prior = field(default_factory=Prior)
    fixed: tuple[tuple[str, float], ...] = ()  # inputs to which a note gives a number
    seed: int = 0

    @property
    def problems(self) -> list[Problem]:
        return _problems(self)


@cache
def _problems(world: World) -> list[Problem]:
    chosen = problems_of(FAMILIES[world.family], world.prior, world.seed)[::REPEATS][:_SHAPES]
    made = []
    for values in chosen:
        changes: dict[str, Any] = dict(world.fixed)
        if changes.get("alpha") == FLAT_ALPHA and values.inputs["N"] < values.inputs["M"]:
            continue  # the posterior is improper
        if world.family == UNKNOWN_NOISE:  # its matrices are those at unit noise
            changes |= {"beta": 1.0, "w": values.inputs["phi"][::-1] / 2}
        if "alpha" in changes:
            changes["S_0"] = np.eye(values.inputs["M"]) / changes["alpha"]
        if "b" in changes:
            changes["b"] = changes["b"] * values.inputs["b"]
        if "N" in changes:
            changes |= FAMILIES[world.family].rows({**values.inputs, **changes}, np.arange(1))
        made.append(Problem(values).changed(changes) if changes else Problem(values))
    return made


@dataclass(frozen=True)
class Attempt:
    """Two sides under one reading of their letters."""

    world: World
    reading: Mapping[str, Sense]
    trials: Sequence[Trial]

    @property
    def holds(self) -> bool:
        return all(trial.passed for trial in self.trials)


@dataclass(frozen=True)
class Scope:
    senses: Senses
    memory: dict[Any, Any] = field(default_factory=dict)  # shared by all the scopes of a note
    _letters: dict[tuple[Node, ...], list[str]] = field(default_factory=dict, init=False)

    def having(self, changes: Senses) -> "Scope":
        return replace(self, senses={**self.senses, **changes})

    def first(self, key: str) -> Sense | None:
        return next(iter(self.senses.get(key, ())), None)

    def letters(self, *nodes: Node) -> list[str]:
        """The known letters on which the nodes rest, through any definitions."""
        if nodes in self._letters:
            return self._letters[nodes]
        found: dict[str, None] = {}
        waiting = list(nodes)
        while waiting:
            for key in _keys(waiting.pop()):
                if key not in found and self.senses.get(key):
                    found[key] = None
                    waiting += [s.body for s in self.senses[key] if isinstance(s, Definition)]
                    waiting += [s.cost for s in self.senses[key] if isinstance(s, Optimum)]
        return self._letters.setdefault(nodes, list(found))

    def symbols(self, *nodes: Node) -> set[str]:
        """The family's symbols on which the nodes rest."""
        shown = {k for node in nodes for k in self._shown(node, set())}
        senses = [self.first(key) for key in shown]
        found = [symbols_in(sense) for sense in senses if isinstance(sense, str)]
        found += [frozenset({"w_penalised"}) for sense in senses if isinstance(sense, Optimum)]
        found += [symbols_in(n.text) for node in nodes for n in node.walk() if n.op == "meaning"]
        return set().union(*found)

    def _shown(self, node: Node, seen: set[str]) -> set[str]:
        for name in node.names():
            key = next(
                (k for k in (name.key, name.text, name.text.rstrip("'")) if k in self.senses), ""
            )
            if key not in seen:
                seen.add(key)
                if isinstance(sense := self.first(key), Definition):
                    self._shown(sense.body, seen)
        return seen

    def readings(self, *nodes: Node) -> Iterator[dict[str, Sense]]:
        keys = [*self.letters(*nodes), *(key for key in (WEIGHTS,) if key in self.senses)]
        options = {key: self.senses[key] for key in keys}
        if any(n.sub and self.first(n.text) in ("Phi", "Phi^T") for x in nodes for n in x.names()):
            options[ROW] = ("column", "row")
        for choice in islice(product(*options.values()), _MOST_READINGS):
            yield dict(zip(options, choice, strict=True))

    def results(self, node: Node, world: World, reading: Mapping[str, Sense]) -> list[Result]:
        """On each problem. Raises `Unreadable`."""
        relevant = (*self.letters(node), WEIGHTS, ROW)
        cost = [reading[WEIGHTS].cost] if isinstance(reading.get(WEIGHTS), Optimum) else []  # type: ignore[union-attr]
        senses = {k: reading.get(k) or self.first(k) for k in (*relevant, *self.letters(*cost))}
        key = (node, world, tuple(senses.items()))
        if key not in self.memory:
            known = {k: s for k, s in senses.items() if s is not None and _exists(s, world)}
            try:
                with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
                    self.memory[key] = [_result(node, each, known) for each in world.problems]
            except Unreadable as error:
                self.memory[key] = error.with_traceback(None)
        if isinstance(self.memory[key], Unreadable):
            raise self.memory[key]
        results: list[Result] = self.memory[key]
        return results

    def obstacle(self, node: Node, worlds: Iterable[World]) -> Unreadable | None:
        """Why `node` has no value under any reading, if it has none."""
        first = None
        for world, reading in product(worlds, self.readings(node)):
            try:
                if any(result is not None for result in self.results(node, world, reading)):
                    return None
            except Unreadable as error:
                first = first or error
        return first or Unreadable("it has no value on the problems that were tried")

    def attempts(self, left: Node, right: Node, world: World) -> Iterator[Attempt]:
        """Under each reading in which both sides have values. `left` is taken to be right."""
        for reading in self.readings(left, right):
            key = (left, right, world, tuple(reading.items()))
            if key not in self.memory:
                self.memory[key] = self._trials(left, right, world, reading)
            if len(self.memory[key]) >= _LEAST_TRIALS:
                yield Attempt(world, reading, self.memory[key])

    def _trials(
        self, left: Node, right: Node, world: World, reading: Mapping[str, Sense]
    ) -> list[Trial]:
        bodies = [left, right, *_bodies(reading.values())]
        tolerance = _DERIVATIVE_TOLERANCE if any(n.has("gradient") for n in bodies) else _TOLERANCE
        try:
            expected, observed = (self.results(side, world, reading) for side in (left, right))
        except Unreadable:
            return []
        tried = map(partial(_trial, tolerance=tolerance), world.problems, expected, observed)
        return [trial for trial in tried if trial]

    def equal(self, left: Node, right: Node, worlds: Iterable[World]) -> bool:
        return any(each.holds for world in worlds for each in self.attempts(left, right, world))


def _bodies(senses: Iterable[Sense]) -> list[Node]:
    return [sense.body for sense in senses if isinstance(sense, Definition)]


@cache
def _keys(node: Node) -> tuple[str, ...]:
    """Every key under which the evaluator may look for one of the node's names."""
    keys = (
        key
        for name in node.names()
        for text in (name.text, name.text.rstrip("'"))
        for key in (replace(name, text=text).key, f"{name.key}()", text)
    )
    return tuple(dict.fromkeys(keys))


def _exists(sense: Sense, world: World) -> bool:
    """Where the noise is unknown, a letter for it has no value."""
    noise = isinstance(sense, str) and symbols_in(sense) in ({"beta"}, {"alpha", "beta"})
    return not (noise and world.family == UNKNOWN_NOISE)


def _result(node: Node, problem: Problem, senses: Mapping[str, Sense]) -> Result:
    try:
        return Evaluator(problem, senses).started()(node)
    except Undefined:
        return None
    except ShapeError as error:
        return error.with_traceback(None)


def _trial(problem: Problem, expected: Result, observed: Result, tolerance: float) -> Trial | None:
    if expected is None or observed is None or isinstance(expected, ShapeError):
        return None
    if isinstance(observed, ShapeError):
        return Trial(problem.values, algebra.dense(expected).squeeze(), complaint=str(observed))
    truth = algebra.dense(expected, observed).squeeze()
    if not np.isfinite(truth).all():
        return None
    # A gradient may be a row or a column. Where both sides are about zero, neither is a scale.
    found = algebra.dense(observed, expected).squeeze()
    if found.shape == truth.shape and max(np.abs(truth).max(), np.abs(found).max()) < tolerance:
        truth = found = np.zeros_like(truth)
    return Trial(problem.values, truth, trials.numbers(found, truth), tolerance=tolerance)
