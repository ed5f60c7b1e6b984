"""The symbols, in PRML's letters, and the problems on which formulas are tried."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from analytic import Gaussian, NormalGamma, unknown_noise
from conjucheck.claims.symbols import Prior, Symbol, Symbols, quantity
from conjucheck.families import awkward
from conjucheck.families.regression.symbols import DESIGN
from conjucheck.families.unknown_noise import textbook as book

SYMBOLS = Symbols(
    *DESIGN,
    Symbol(
        "S_0",
        "The prior covariance of w at noise precision tau = 1; given tau it is S_0 / tau",
        aliases=("V_0", "Sigma_0", "prior_covariance"),
    ),
    Symbol(
        "S_0_inv",
        "The inverse of S_0",
        lambda _prior: _prior.weights.precision,
        aliases=("Lambda_0",),
    ),
    Symbol("alpha", "The prior precision of w divided by tau, where S_0 = I / alpha"),
    Symbol("a_0", "The prior shape of the noise precision tau", aliases=("alpha_0", "prior_shape")),
    Symbol(
        "b_0",
        "The prior rate of tau, which is the scale of the noise variance",
        aliases=("beta_0", "prior_rate"),
    ),
    Symbol(
        "_prior",
        value=lambda m_0, S_0, a_0, b_0: NormalGamma(
            weights=Gaussian(mean=m_0, covariance=S_0), shape=a_0, rate=b_0
        ),
    ),
    Symbol(
        "_posterior", value=lambda Phi, t, _prior: unknown_noise.posterior(Phi, t, prior=_prior)
    ),
    Symbol(
        "_predictive", value=lambda phi, _posterior: unknown_noise.predictive(phi[None], _posterior)
    ),
    Symbol("_reference", value=lambda Phi, t: unknown_noise.posterior(Phi, t, prior="reference")),
    Symbol("_flat_sigma", value=lambda Phi, t: unknown_noise.posterior(Phi, t, prior="flat-sigma")),
    quantity(book.S_N_inv, lambda _posterior: _posterior.weights.precision, "Lambda_N"),
    quantity(book.S_N, lambda _posterior: _posterior.weights.covariance, "V_N", "Sigma_N"),
    quantity(book.m_N, lambda _posterior: _posterior.weights.mean, "posterior_mean", "mu_N", "w_N"),
    quantity(book.a_N, lambda _posterior: _posterior.shape, "alpha_N", "posterior_shape"),
    quantity(book.b_N, lambda _posterior: _posterior.rate, "beta_N", "posterior_rate"),
    quantity(book.dof, lambda _posterior: _posterior.marginal.dof, "nu", "nu_N", "df"),
    quantity(book.w_scale2, lambda _posterior: _posterior.marginal.core.covariance),
    quantity(book.predictive_mean, lambda _predictive: _predictive.mean[0], "pred_mean"),
    quantity(book.predictive_scale2, lambda _predictive: _predictive.scale[0] ** 2, "scale2"),
    quantity(
        book.log_evidence,
        lambda Phi, t, _prior: unknown_noise.log_evidence(Phi, t, prior=_prior),
        "log_marginal_likelihood",
    ),
    quantity(book.dof_reference, lambda _reference: _reference.marginal.dof, "df_resid"),
    quantity(book.dof_flat_sigma, lambda _flat_sigma: _flat_sigma.marginal.dof),
    quantity(book.std_error, lambda _reference: _reference.marginal.scale, "se", "bse"),
)


def problems(prior: Prior, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for problem in awkward.regressions(prior, rng):
        yield problem | {"a_0": awkward.positive(rng, 0.4, 6), "b_0": awkward.positive(rng, 0.2, 8)}
