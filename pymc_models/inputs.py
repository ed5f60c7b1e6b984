"""Argument checks for the twins, which share no code with the closed forms."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pymc_models.errors import InputError

type Array = NDArray[np.float64]


def array(name: str, value: ArrayLike, *shape: int | None) -> Array:
    """`value` as finite floats of `shape`, in which None allows any length."""
    try:
        result = np.asarray(value).astype(float, casting="same_kind")
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold real numbers; got {value!r:.60}.") from None
    if len(shape) == 1 and result.shape[1:] == (1,):
        result = result[:, 0]
    if result.ndim != len(shape) or any(
        want not in (None, got) for want, got in zip(shape, result.shape, strict=True)
    ):
        wanted = str(shape).replace("None", "any") if shape else "() (one number)"
        raise InputError(f"{name} must have shape {wanted}; got shape {result.shape}.")
    if not np.isfinite(result).all():
        index = np.argwhere(~np.isfinite(result))[0]
        place = f" at index {index.tolist()}" if shape else ""
        raise InputError(f"{name} must be finite; got {result[tuple(index)]}{place}.")
    return result


def positive(name: str, value: ArrayLike, *shape: int | None) -> Array:
    result = array(name, value, *shape)
    if (result <= 0).any():
        raise InputError(f"{name} must be greater than 0; got {result.min()}.")
    return result


def non_negative(name: str, value: ArrayLike, *shape: int | None) -> Array:
    result = array(name, value, *shape)
    if (result < 0).any():
        raise InputError(f"{name} must be at least 0; got {result.min()}.")
    return result


def counts(name: str, value: ArrayLike, *shape: int | None) -> Array:
    """Whole numbers, left as floats: `pm.Data` would wrap integers to 32 bits."""
    result = non_negative(name, value, *shape)
    if (bad := (result != np.floor(result)) | (result > 2**53)).any():
        raise InputError(f"{name} must hold whole numbers up to 2^53; got {result[bad][0]}.")
    return result


def cholesky(name: str, value: ArrayLike, size: int) -> Array:
    """The lower factor of a symmetric positive definite matrix."""
    matrix = array(name, value, size, size)
    scale = np.sqrt(np.abs(np.diag(matrix)))
    if (np.abs(matrix - matrix.T) > 1e-6 * np.outer(scale, scale)).any():
        raise InputError(f"{name} must be symmetric; got {matrix.tolist()!r:.80}.")
    try:
        return np.asarray(np.linalg.cholesky((matrix + matrix.T) / 2), dtype=float)
    except np.linalg.LinAlgError:
        smallest = np.linalg.eigvalsh(matrix)[0]
        raise InputError(
            f"{name} must be positive definite; its smallest eigenvalue is {smallest:.3g}."
        ) from None
