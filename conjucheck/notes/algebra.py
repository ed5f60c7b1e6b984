"""Arithmetic as a textbook means it: no broadcasting, and an identity matrix of any size."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from conjucheck.arrays import Array
from conjucheck.claims.symbols import Undefined
from conjucheck.notes.tree import Unreadable

_SINGULAR = 1e9


@dataclass(frozen=True)
class Eye:
    scale: float = 1.0


type Value = float | Eye | Array  # an array has two axes, and more than one entry


class ShapeError(Exception):
    """The message follows the formula's name."""


def of(value: Any) -> Value:
    array = np.asarray(value, dtype=float)
    return array.item() if array.size == 1 else array.reshape(len(array), -1)


def dense(value: Value, like: Value = 0.0) -> Array:
    """As an array, of the shape of `like` if it is an identity or a zero."""
    if isinstance(like, np.ndarray):
        if isinstance(value, Eye):
            return value.scale * np.eye(len(like))
        if isinstance(value, float) and value == 0:
            return np.zeros_like(like)
    return np.atleast_2d(value.scale if isinstance(value, Eye) else value)


def _size(value: Value) -> str:
    if isinstance(value, np.ndarray):
        return f"{value.shape[0]} x {value.shape[1]}"
    return "I" if isinstance(value, Eye) else "a number"


def add(a: Value, b: Value) -> Value:
    if isinstance(a, float) and isinstance(b, float):
        return a + b
    if isinstance(a, Eye) and isinstance(b, Eye):
        return Eye(a.scale + b.scale)
    left, right = dense(a, b), dense(b, a)
    if left.shape != right.shape:
        raise ShapeError(f"adds {_size(a)} and {_size(b)}")
    return of(left + right)


def multiply(a: Value, b: Value, dotted: bool = False) -> Value:
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        if dotted and a.shape == b.shape and 1 in a.shape:
            return float(np.vdot(a, b))
        if a.shape[1] != b.shape[0]:
            raise ShapeError(f"multiplies {_size(a)} by {_size(b)}")
        product = a @ b
        return product.item() if product.size == 1 else product
    left, right = (x.scale if isinstance(x, Eye) else x for x in (a, b))
    result = left * right
    return Eye(result) if isinstance(result, float) and Eye in (type(a), type(b)) else result


def transpose(value: Value) -> Value:
    return value.T if isinstance(value, np.ndarray) else value


def square(value: Value, verb: str) -> Array:
    matrix = dense(value)
    if isinstance(value, Eye):
        raise Unreadable("I has no size there")
    if matrix.shape[0] != matrix.shape[1]:
        raise ShapeError(f"{verb} {_size(value)}, which is not square")
    return matrix


def power(base: Value, exponent: Value) -> Value:
    if not isinstance(exponent, float):
        raise ShapeError(f"has {_size(exponent)} as an exponent; does a brace close late?")
    if exponent == 1:
        return base
    if not isinstance(base, np.ndarray):
        result = float(np.float64(base.scale if isinstance(base, Eye) else base) ** exponent)
        return Eye(result) if isinstance(base, Eye) else result
    if exponent == 2 and 1 in base.shape:  # a common shorthand for the squared length
        return float(np.vdot(base, base))
    if not (exponent.is_integer() and abs(exponent) < 100):
        raise Unreadable("it takes a root of a matrix")
    matrix = square(base, "inverts" if exponent < 0 else "raises to a power")
    if exponent < 0:
        try:
            inverse = np.linalg.inv(matrix)
        except np.linalg.LinAlgError as error:
            raise Undefined("an inverse") from error
        if np.abs(inverse).max() * np.abs(matrix).max() > _SINGULAR:
            raise Undefined("an inverse")
        matrix = inverse
    return matrix if exponent == -1 else of(np.linalg.matrix_power(matrix, int(abs(exponent))))


def number(value: Value, what: str) -> float:
    if not isinstance(value, float):
        raise Unreadable(f"it {what} a vector or a matrix")
    return value


def log_determinant(value: Value) -> float:
    """Of a vector, the log of its length: bars mean either."""
    if isinstance(value, np.ndarray) and 1 in value.shape:
        return float(np.log(np.linalg.norm(value)))
    sign, log = np.linalg.slogdet(square(value, "takes the determinant of"))
    return float(log) if sign > 0 or isinstance(value, float) else math.nan


def log_normal(x: Value, mean: Value, covariance: Value) -> float:
    offset = dense(add(x, multiply(-1.0, mean)))
    spread = Eye(covariance) if isinstance(covariance, float) else covariance
    matrix = dense(spread, offset)
    distance = of(offset.ravel())
    quadratic = multiply(multiply(transpose(distance), power(of(matrix), -1.0)), distance)
    return (
        -(
            offset.size * math.log(2 * math.pi)
            + log_determinant(of(matrix))
            + number(quadratic, "has a density of")
        )
        / 2
    )
