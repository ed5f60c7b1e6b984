"""Every error names the argument, what is allowed and what was received."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import analytic
from analytic import Gaussian, InputError, basis, least_squares, linear_gaussian, regression

PRIOR = Gaussian.isotropic(size=2, precision=1)
PHI, T, EYE = [[1, 0], [1, 1], [1, 2]], [1, 2, 4], np.eye(2)

posterior = partial(regression.posterior, Phi=PHI, t=T, prior=PRIOR, noise_precision=1)
predictive = partial(regression.predictive, Phi_new=PHI, posterior=PRIOR, noise_precision=1)
joint = partial(regression.joint_predictive, posterior=PRIOR, noise_precision=1)
update = partial(regression.update, PRIOR, phi=[1, 2], t=3, noise_precision=1)
gaussian = partial(Gaussian, mean=[0, 0], covariance=EYE)
system = partial(linear_gaussian.posterior, y=[1, 2], prior=PRIOR, matrix=EYE, noise_covariance=EYE)
bumps = partial(basis.gaussian, x=[1, 2], centres=[0], width=1)
powers = partial(basis.polynomial, x=[1, 2], degree=2)

CASES = [
    (posterior, "Phi", [1, 2, 3], r"shape \(N, 2\).*got shape \(3,\)"),
    (posterior, "Phi", np.ones((3, 3)), r"shape \(N, 2\).*got shape \(3, 3\)"),
    (posterior, "Phi", [[1, 0], [1], [1, 2]], r"rectangular.*got \[\[1, 0\], \[1\]"),
    (posterior, "Phi", [[1, 0], [1, np.inf], [1, 2]], r"finite, got inf at index \[1, 1\]"),
    (posterior, "Phi_low", np.ones((3, 2)), r"last place.*got 1.0"),
    (posterior, "Phi_low", [0], r"shape \(3, 2\), got shape \(1,\)"),
    (posterior, "t", [1, 2], r"shape \(3,\).*got shape \(2,\)"),
    (posterior, "t", np.ones((3, 2)), r"shape \(3,\).*got shape \(3, 2\)"),
    (posterior, "t", [1, np.nan, 3], r"finite, got nan at index \[1\]"),
    (posterior, "t", ["1", "2", "3"], r"real numbers, got \['1'"),
    (posterior, "t", [1, None, 3], r"real numbers, got \[1, None"),
    (posterior, "t", [1, 2j, 3], r"real numbers, got \[1, 2j"),
    (posterior, "t", np.ma.array(T, mask=[0, 1, 0]), r"no masked entries, got 1"),
    (posterior, "prior", (0, 1), r"Gaussian, got \(0, 1\)"),
    *[
        (posterior, "noise_precision", value, rf"finite number > 0, got .?{value}")
        for value in (0, -1.5, np.nan, np.inf, "2", None, True, 1j)
    ],
    (predictive, "Phi_new", [1, 2], r"shape \(N, 2\).*got shape \(2,\)"),
    (predictive, "posterior", None, r"Gaussian, got None"),
    (joint, "Phi_new", np.empty((0, 2)), r"one row, got shape \(0, 2\)"),
    (predictive().interval, "mass", 95, r"between 0 and 1.*got 95"),
    (update, "phi", [1, 2, 3], r"shape \(2,\).*got shape \(3,\)"),
    (update, "t", [1, 2], r"shape \(1,\).*got shape \(2,\)"),
    (gaussian, "mean", [], r"non-empty vector, got shape \(0,\)"),
    (gaussian, "covariance", [1, 1], r"shape \(2, 2\), got shape \(2,\)"),
    (gaussian, "covariance", [[1, 0.5], [0.4999, 1]], r"symmetric, got 0.5 .* 0.4999"),
    (gaussian, "covariance", [[1, 2], [2, 1]], r"positive definite.*from -1 to 3"),
    (gaussian, "covariance", [[2, 2], [2, 2]], r"positive definite.*to 4"),
    (partial(Gaussian.from_precision, mean=[0, 0]), "precision", [[2, 2], [2, 2]], r"definite"),
    (partial(Gaussian.isotropic, precision=1), "size", 2.5, r"integer >= 1, got 2.5"),
    (partial(Gaussian.isotropic, size=1), "precision", 1e-320, r"reciprocal.*got 1e-320"),
    (PRIOR.logpdf, "x", [1, 2, 3], r"shape \(\.\.\., 2\), got shape \(3,\)"),
    (PRIOR.scaled, "factor", 0, r"> 0, got 0"),
    (partial(PRIOR.sample, 3), "seed", None, r"integer >= 0, got None"),
    (system, "y", [1], r"shape \(2,\).*got shape \(1,\)"),
    (system, "offset", [1], r"shape \(2,\).*got shape \(1,\)"),
    (system, "matrix", np.eye(3), r"shape \(N, 2\).*got shape \(3, 3\)"),
    (system, "noise_covariance", -EYE, r"positive definite.*from -1"),
    (partial(least_squares.cost, PHI, T), "w", [1], r"shape \(2,\).*got shape \(1,\)"),
    (partial(least_squares.ridge, PHI, T), "penalty", -1, r">= 0, got -1"),
    (bumps, "width", 0, r"> 0, got 0"),
    (bumps, "centres", EYE, r"shape \(K, 1\).*got shape \(2, 2\)"),
    (bumps, "x", np.ones((1, 1, 1)), r"\(N,\) or \(N, D\).*got shape \(1, 1, 1\)"),
    (powers, "degree", -1, r"integer >= 0, got -1"),
    (powers, "x", [1e200], r"degree 2.*1e\+200"),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("call", "name", "value", "message"), CASES, ids=[c[1] for c in CASES])
def test_message(call, name, value, message):
    with pytest.raises(InputError, match=rf"^{name} must .*{message}"):
        call(**{name: value})


@pytest.mark.parametrize(("noise", "got"), [(EYE, "both"), (None, "neither")])
def test_the_noise_is_given_in_exactly_one_form(noise, got):
    with pytest.raises(InputError, match=f"noise_covariance and noise_precision, got {got}"):
        system(noise_covariance=noise, noise_precision=noise)


def test_importing_leaves_scipy_stats_unloaded():
    code = "import sys, analytic; sys.exit('scipy.stats' in sys.modules)"
    root = Path(analytic.__file__).parents[1]
    assert subprocess.run([sys.executable, "-c", code], cwd=root, check=False).returncode == 0


@pytest.mark.parametrize("N", [1, 5, 3000])
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("name", ["Phi", "t"])
def test_a_value_that_is_not_finite_is_named_on_every_path(N, bad, name):
    rng = np.random.default_rng(0)
    data = {"Phi": rng.normal(size=(N, 3)), "t": rng.normal(size=N)}
    data[name].flat[-1] = bad
    with pytest.raises(InputError, match=f"{name} must be finite"):
        regression.posterior(
            **data, prior=Gaussian.isotropic(size=3, precision=2), noise_precision=3
        )
