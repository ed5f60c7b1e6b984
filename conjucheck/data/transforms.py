"""Teach a formula's stateful transforms the whole table. formulaic would use the first chunk."""

import ast
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms import TRANSFORMS

from analytic.arrays import Array
from conjucheck.data.formula import Formula, require_few_terms

type State = dict[str, Any]
type Values = Callable[[], Iterator[Array]]  # one pass over a transform's first argument
type Evaluate = Callable[[str, pd.DataFrame], Array]


def learn(formula: Formula, frames: Iterable[pd.DataFrame], numbers: Evaluate) -> None:
    """Fill `formula.state`. `numbers` evaluates an expression, and refuses what is not finite."""
    for expression in formula.expressions:
        # Backwards, so that a transform comes after those inside it.
        for node in reversed(list(ast.walk(ast.parse(expression, mode="eval")))):
            if isinstance(node, ast.Call) and _is_stateful(node):
                call = ast.unparse(node)
                if call not in formula.state:
                    with formula.blaming(call):
                        formula.state[call] = _state(node, formula, frames, numbers)


def _is_stateful(call: ast.Call) -> bool:
    return hasattr(TRANSFORMS.get(ast.unparse(call.func)), "__is_stateful_transform__")


def _state(
    call: ast.Call, formula: Formula, frames: Iterable[pd.DataFrame], numbers: Evaluate
) -> State:
    def values() -> Iterator[Array]:
        return (numbers(ast.unparse(call.args[0]), frame) for frame in frames)

    def setting(node: ast.expr) -> Any:
        return formula.evaluate(ast.unparse(node), pd.DataFrame())

    if not call.args:
        raise ValueError("its first argument must be a column")
    name, args = ast.unparse(call.func), list(map(setting, call.args[1:]))
    options = {str(keyword.arg): setting(keyword.value) for keyword in call.keywords}
    for size in (*args[:1], options.get("df"), options.get("degree")):
        if isinstance(size, int) and name not in ("scale", "standardize"):
            require_few_terms(size, formula.aliases.show(ast.unparse(call)))
    if name in _STREAMED:
        return _STREAMED[name](values, *args, **options)
    # A spline's knots are quantiles, which need the whole of this one column.
    state = _UntilKnots()
    with suppress(_KnotsKnownError):
        whole = np.concatenate(list(values()))
        TRANSFORMS[name](whole, *args, _state=state, **options)
    return dict(state)


def _scale(values: Values, center: Any = True, scale: Any = True, ddof: float = 1) -> State:
    if center is True:
        total, count = _sums((x.sum(axis=0), len(x)) for x in values())
        center = total / count
    if scale is True:
        squares, count = _sums((np.square(x - center).sum(axis=0), len(x)) for x in values())
        scale = np.sqrt(squares / (count - ddof))
    state = {"center": center, "scale": scale, "ddof": ddof}
    return {key: None if value is False else value for key, value in state.items()}


def _center(values: Values) -> State:
    return _scale(values, scale=False)


def _standardize(values: Values, center: Any = True, rescale: Any = True, ddof: float = 0) -> State:
    return _scale(values, center, rescale, ddof)


def _poly(values: Values, degree: int = 1, raw: bool = False) -> State:
    """The three-term recurrence of the orthogonal polynomials, one pass for each."""
    alpha: dict[int, float] = {}
    norms: dict[int, float] = {}

    def moments(x: Array) -> tuple[float, float]:
        before, p = np.zeros_like(x), np.ones_like(x)
        for k in alpha:
            before, p = p, (x - alpha[k]) * p - norms[k] / norms.get(k - 1, 1) * before
        return float((x * p * p).sum()), float((p * p).sum())

    for k in range(0 if raw else degree + 1):
        first, norms[k] = _sums(map(moments, values()))
        alpha[k] = np.divide(first, norms[k])
    return {"alpha": alpha, "norms2": norms}


def _sums(pairs: Iterable[tuple[Any, Any]]) -> tuple[Any, Any]:
    firsts, seconds = zip(*pairs, strict=True)
    return sum(firsts), sum(seconds)


_STREAMED: dict[str, Callable[..., State]] = {
    "center": _center,
    "scale": _scale,
    "standardize": _standardize,
    "poly": _poly,
}


class _KnotsKnownError(Exception):
    pass


class _UntilKnots(dict[str, Any]):
    """Stops a spline once it has its knots, before it builds every row's basis."""

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(key, value)
        if key == "knots":
            raise _KnotsKnownError
