"""Read a distribution of `analytic` or of SciPy as a `Law`."""

from math import prod
from typing import Any

import numpy as np
from scipy import stats

from analytic import Gaussian, MatrixGaussian, StudentT
from conjucheck.arrays import Shape
from conjucheck.claims import multivariate
from conjucheck.claims.laws import Elementwise, Law, Normal
from conjucheck.errors import InputError


def as_law(name: str, claim: Any, shape: Shape | None, *, points: int | None = None) -> Law:
    """`claim` as the law of a variable of `shape`, or of its own shape if that is None.

    With `points`, a univariate claim may hold one set of parameters for each of so many points.
    """
    if isinstance(claim, Law):
        return _sized(name, claim, shape)
    if isinstance(claim, Gaussian):
        return _normal(name, claim, shape)
    if isinstance(claim, MatrixGaussian):
        return _sized(name, Normal(claim.flattened(), claim.mean.shape), shape)
    if isinstance(claim, StudentT):
        return multivariate.StudentT(_normal(name, claim.core, shape), claim.dof)
    if hasattr(claim, "to_scipy"):
        return as_law(name, claim.to_scipy(), shape, points=points)
    if isinstance(getattr(claim, "dist", None), stats.rv_continuous | stats.rv_discrete):
        return _elementwise(name, claim, shape, points)
    match type(claim).__name__:
        case "multivariate_normal_frozen":
            return _normal(name, Gaussian(mean=claim.mean, covariance=claim.cov), shape)
        case "matrix_normal_frozen":
            covariance = np.kron(claim.rowcov, claim.colcov)
            _same_shape(name, claim.mean.shape, shape)
            return Normal(
                Gaussian(mean=claim.mean.ravel(), covariance=covariance), claim.mean.shape
            )
        case "multivariate_t_frozen":
            core = _normal(name, Gaussian(mean=claim.loc, covariance=claim.shape), shape)
            return multivariate.StudentT(core, claim.df)
        case "dirichlet_frozen":
            return _sized(name, multivariate.Dirichlet(np.asarray(claim.alpha, float)), shape)
        case "multinomial_frozen":
            return _sized(name, multivariate.Multinomial(claim.p, float(claim.n)), shape)
        case "dirichlet_multinomial_frozen":
            counts = multivariate.DirichletMultinomial(claim.alpha * 1.0, claim.n.item())
            return _sized(name, counts, shape)
        case "wishart_frozen" | "invwishart_frozen" as kind:
            law = multivariate.Wishart(claim.df, claim.scale, inverse=kind.startswith("inv"))
            return _sized(name, law, shape)
    raise InputError(
        f"The claim for {name!r} must be a distribution of analytic or a frozen SciPy one, such as "
        f"scipy.stats.gamma(3, scale=0.5); got {type(claim).__name__}."
    )


def _wrong_shape(name: str, claimed: Shape, shape: Shape) -> InputError:
    return InputError(
        f"The claim for {name!r} has shape {claimed}; the variable has shape {shape}."
    )


def _same_shape(name: str, claimed: Shape, shape: Shape | None) -> None:
    if shape is not None and claimed != shape:
        raise _wrong_shape(name, claimed, shape)


def _sized(name: str, law: Law, shape: Shape | None) -> Law:
    _same_shape(name, law.shape, shape)
    return law


def _normal(name: str, gaussian: Gaussian, shape: Shape | None) -> Normal:
    if shape is not None and prod(shape) != gaussian.size:
        raise _wrong_shape(name, (gaussian.size,), shape)
    return Normal(gaussian, (gaussian.size,) if shape is None else shape)


def _elementwise(name: str, frozen: Any, shape: Shape | None, points: int | None) -> Elementwise:
    parameters = (*frozen.args, *frozen.kwds.values())
    claimed = np.broadcast_shapes(*(np.shape(value) for value in parameters))
    if shape is None:
        shape = claimed
    elif claimed not in ((), shape, (points, *shape)):
        # A column stands for the vector that it holds.
        column = np.squeeze(np.empty(claimed)).shape == np.squeeze(np.empty(shape)).shape
        spans = len(claimed) <= len(shape) and all(
            c in (1, s) for c, s in zip(claimed[::-1], shape[::-1], strict=False)
        )
        if not (column or spans):
            raise _wrong_shape(name, claimed, shape)
        if column:
            flat = [np.broadcast_to(value, claimed).reshape(shape) for value in parameters]
            frozen = refreeze(frozen, flat)
    # SciPy answers bad parameters with NaN.
    if np.isnan(frozen.support()).any():
        given = ", ".join(f"{value}" for value in parameters)
        raise InputError(
            f"The claim for {name!r} has parameters that {frozen.dist.name} does not allow: "
            f"{given:.80}."
        )
    return Elementwise(frozen, shape)


def refreeze(frozen: Any, parameters: list[Any]) -> Any:
    """The same SciPy distribution with other values for its positional, then named, parameters."""
    count = len(frozen.args)
    return frozen.dist(
        *parameters[:count], **dict(zip(frozen.kwds, parameters[count:], strict=True))
    )
