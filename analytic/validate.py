"""Turn what callers pass into float64 values, or say what is wrong with it."""

import math
import reprlib
from decimal import Decimal
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from analytic.arrays import Array
from analytic.errors import InputError
from analytic.numerics.double_double import Pair
from analytic.numerics.rows import Rows


def real(name: str, value: ArrayLike) -> Array:
    """An array of real numbers of any shape, NaN and infinity included."""
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise InputError(f"{name} must have no masked entries, got {np.ma.count_masked(value)}")
    try:
        array = np.asarray(value)
        if array.dtype.kind in "fiub" or (
            array.dtype.kind == "O" and all(isinstance(x, Real | Decimal) for x in array.flat)
        ):
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name} must be a rectangular array of real numbers, got {_show(value)}")


def finite(name: str, value: ArrayLike) -> Array:
    """An array of finite real numbers of any shape."""
    array = real(name, value)
    # One BLAS pass with no temporary settles nearly every case.
    flat = array.ravel(order="K")
    if not math.isfinite(np.vdot(flat, flat)):
        require(name, array, np.isfinite(array), "be finite")
    return array


def vector(name: str, value: ArrayLike, size: int | None = None, per: str = "") -> Array:
    """Shape (size,), or any non-zero length. A column or a lone number counts as a vector."""
    array = finite(name, value)
    is_vector = array.ndim <= 1 or array.shape[1:] == (1,)
    if is_vector and (array.size > 0 if size is None else array.size == size):
        return array.reshape(-1)
    allowed = "be a non-empty vector" if size is None else f"have shape ({size},), one per {per}"
    raise InputError(f"{name} must {allowed}, got shape {array.shape}")


def matrix(name: str, value: ArrayLike, columns: int | None = None, per: str = "") -> Array:
    """Shape (N, columns), or any non-zero number of columns. N may be zero."""
    array = finite(name, value)
    if array.ndim == 2 and (array.shape[1] > 0 if columns is None else array.shape[1] == columns):
        return array
    allowed = "(N, M) with M >= 1" if columns is None else f"(N, {columns}), one column per {per}"
    raise InputError(f"{name} must have shape {allowed}, got shape {array.shape}")


def sample(name: str, value: ArrayLike) -> Array:
    """Shape (N,), one number for each data point. N may be zero."""
    array = finite(name, value)
    return vector(name, array, len(np.atleast_1d(array)), per="data point")


def rows(name: str, value: ArrayLike, columns: int, per: str) -> Array:
    """Shape (N, columns). One row alone, or an empty list, counts too."""
    array = finite(name, value)
    flat = array.shape in ((0,), (columns,))
    return matrix(name, array.reshape(-1, columns) if flat else array, columns, per)


def square(name: str, value: ArrayLike, size: int) -> Array:
    """Shape (size, size). A lone number counts as a 1 x 1 matrix."""
    array = finite(name, value)
    if array.shape == (size, size) or array.size == size == 1:
        return array.reshape(size, size)
    raise InputError(f"{name} must have shape ({size}, {size}), got shape {array.shape}")


def points(name: str, value: ArrayLike, size: int) -> Array:
    """Shape (..., size), NaN and infinity included."""
    array = real(name, value)
    if array.shape[-1:] != (size,):
        raise InputError(f"{name} must have shape (..., {size}), got shape {array.shape}")
    return array


def design(
    Phi: ArrayLike, Phi_low: ArrayLike | None, columns: int | None = None, name: str = "Phi"
) -> Pair:
    """A design matrix, with what rounding to float64 took from its entries if that is known."""
    high = matrix(name, Phi, columns, per="weight")
    if Phi_low is None:
        return Pair(high)
    low = finite("Phi_low", Phi_low)
    if low.shape != high.shape:
        raise InputError(f"Phi_low must have {name}'s shape {high.shape}, got shape {low.shape}")
    too_large = np.abs(low) > np.spacing(np.abs(high))
    if too_large.any():
        raise InputError(
            f"Phi_low must be within the last place of each entry of {name}, "
            f"got {low[too_large][0]} beside {high[too_large][0]}"
        )
    return Pair(high, low)


def data(
    Phi: ArrayLike,
    t: ArrayLike,
    Phi_low: ArrayLike | None,
    *,
    columns: int | None = None,
    noise_precision: ArrayLike = 1.0,
    entries: bool = True,
) -> Rows:
    """A design matrix, one target for each of its rows, and the precision of their noise.

    Without `entries`, arrays of the right shapes are not searched for values that are not finite.
    """
    if not entries and Phi_low is None:
        high, b = real("Phi", Phi), real("t", t)
        if b.ndim == 1 and high.shape == (len(b), columns):
            return Rows(Pair(high), Pair(b[:, None]), noise(noise_precision, len(b)))
    A = design(Phi, Phi_low, columns)
    b = vector("t", t, len(A.high), per="row of Phi")
    return Rows(A, Pair(b[:, None]), noise(noise_precision, len(b)))


def noise(value: ArrayLike, rows: int, name: str = "Phi") -> float | Array:
    """The noise precision: one number above zero, or a column with one for each row."""
    if not (isinstance(value, list | tuple) or np.ndim(value)):
        return positive("noise_precision", value)
    beta = vector("noise_precision", value, rows, per=f"row of {name}, or be one number")
    positive("noise_precision", beta.min(initial=1.0))
    return beta[:, None]


def mass(value: float) -> float:
    """The probability that an interval is to hold."""
    if positive("mass", value) >= 1:
        raise InputError(f"mass must be between 0 and 1, exclusive, got {value}")
    return float(value)


def positive(name: str, value: object, *, or_zero: bool = False) -> float:
    """One finite number above zero."""
    number = _unwrap(value)
    if isinstance(number, float | Real | Decimal) and not isinstance(number, bool):
        try:
            result = float(number)
        except OverflowError:
            result = math.inf
        if not or_zero and result > 0 and 1 / result == math.inf:
            raise InputError(f"{name} must have a finite reciprocal, got {result}")
        if 0 < result < math.inf or (or_zero and result == 0):
            return result
    bound = ">= 0" if or_zero else "> 0"
    raise InputError(f"{name} must be a finite number {bound}, got {_show(number)}")


def integer(name: str, value: object, *, minimum: int) -> int:
    """One whole number, at least `minimum`."""
    number = _unwrap(value)
    if isinstance(number, Integral) and not isinstance(number, bool) and int(number) >= minimum:
        return int(number)
    raise InputError(f"{name} must be an integer >= {minimum}, got {_show(number)}")


def all_positive(name: str, value: ArrayLike, *, or_zero: bool = False) -> Array:
    """An array of finite numbers above zero, of any shape."""
    array = finite(name, value)
    require(name, array, array >= 0 if or_zero else array > 0, "be >= 0" if or_zero else "be > 0")
    return array


def counts(name: str, value: ArrayLike) -> Array:
    """An array of whole numbers of any shape, no larger than float64 can count."""
    array = finite(name, value)
    whole = (array >= 0) & (array <= 2**53) & (array == np.floor(array))
    require(name, array, whole, "hold whole numbers from 0 to 2^53")
    return array


def wishart_dof(value: object, size: int) -> float:
    """The degrees of freedom of a Wishart distribution over size x size matrices."""
    dof = positive("dof", value)
    if dof <= size - 1:
        raise InputError(f"dof must be > {size - 1} in {size} dimensions, got {dof}")
    return dof


def require(name: str, array: Array, allowed: ArrayLike, rule: str) -> None:
    """Name the first entry that is not `allowed`. `rule` follows the word "must"."""
    if not np.all(allowed):
        index = np.argwhere(np.logical_not(allowed))[0].tolist()
        where = f" at index {index}" if index else ""
        raise InputError(f"{name} must {rule}, got {array[tuple(index)]}{where}")


def instance[T](name: str, value: object, kind: type[T]) -> T:
    """An instance of one of the package's own types."""
    if isinstance(value, kind):
        return value
    raise InputError(f"{name} must be an analytic.{kind.__name__}, got {_show(value)}")


def single[T](name: str, value: object, kind: type[T]) -> T:
    """One univariate distribution, and not an array of them."""
    distribution = instance(name, value, kind)
    if any(np.ndim(parameter) for parameter in vars(distribution).values()):
        raise InputError(f"{name} must have one number for each parameter, got {_show(value)}")
    return distribution


def _unwrap(value: object) -> object:
    return value.item() if isinstance(value, np.generic | np.ndarray) and not value.ndim else value


def _show(value: object) -> str:
    return " ".join(reprlib.Repr(maxother=80).repr(value).split())
