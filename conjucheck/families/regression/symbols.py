"""The regression's symbols, in PRML's letters, and the problems on which formulas are tried."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from analytic import Gaussian, basis, cross_validation, evidence, least_squares, regression
from conjucheck.arrays import Array
from conjucheck.claims.symbols import Prior, Symbol, Symbols, Undefined, quantity
from conjucheck.families import awkward
from conjucheck.families.regression import textbook as book


def _beta_ML(Phi: Array, t: Array) -> float:
    precision = least_squares.noise_precision(Phi, t)
    if precision > 1e4:  # an exact fit, or so near one that rounding decides
        raise Undefined("beta_ML")
    return precision


DESIGN = (
    Symbol("Phi", "The design matrix, N x M; its first column is 1", aliases=("X", "design")),
    Symbol("t", "The N targets", aliases=("y", "Y", "targets")),
    Symbol("phi", "The M features of one new input", aliases=("x", "x_new", "phi_x", "phi_new")),
    Symbol("N", "The number of points", aliases=("n",)),
    Symbol("M", "The number of weights", aliases=("D", "d", "p")),
    Symbol("m_0", "The prior mean", aliases=("mu_0", "w_0", "prior_mean")),
)

SYMBOLS = Symbols(
    *DESIGN,
    Symbol("S_0", "The prior covariance", aliases=("Sigma_0", "V_0", "prior_covariance")),
    Symbol(
        "S_0_inv", "The prior precision", lambda _prior: _prior.precision, aliases=("Lambda_0",)
    ),
    Symbol("alpha", "The prior precision, where S_0 = I / alpha"),
    Symbol("beta", "The noise precision", aliases=("noise_precision", "tau")),
    Symbol("w", "Some M weights, at which a cost is evaluated"),
    Symbol("lam", "The ridge penalty, lambda", aliases=("lambda_", "penalty")),
    Symbol("_prior", value=lambda m_0, S_0: Gaussian(mean=m_0, covariance=S_0)),
    Symbol(
        "_posterior",
        value=lambda Phi, t, _prior, beta: regression.posterior(
            Phi, t, prior=_prior, noise_precision=beta
        ),
    ),
    Symbol(
        "_predictive",
        value=lambda phi, _posterior, beta: regression.predictive(
            phi[None], _posterior, noise_precision=beta
        ),
    ),
    quantity(book.phi_0, lambda t: basis.linear(t)[0, 0]),
    quantity(book.E_D, lambda Phi, t, w: least_squares.cost(Phi, t, w), "cost"),
    quantity(book.E_D_gradient, lambda Phi, t, w: least_squares.gradient(Phi, t, w), "gradient"),
    quantity(
        book.log_likelihood,
        lambda Phi, t, w, beta: least_squares.log_likelihood(Phi, t, w, noise_precision=beta),
    ),
    quantity(
        book.log_likelihood_gradient,
        lambda Phi, t, w, beta: least_squares.log_likelihood_gradient(
            Phi, t, w, noise_precision=beta
        ),
    ),
    quantity(book.pseudo_inverse, lambda Phi: least_squares.pseudo_inverse(Phi), "pinv"),
    quantity(book.w_ML, lambda Phi, t: least_squares.weights(Phi, t), "w_hat", "w_ols", "w_mle"),
    quantity(book.beta_ML, _beta_ML),
    quantity(book.w_ridge, lambda Phi, t, lam: least_squares.ridge(Phi, t, penalty=lam), "ridge"),
    quantity(book.S_N_inv, lambda _posterior: _posterior.precision, "posterior_precision"),
    quantity(
        book.S_N, lambda _posterior: _posterior.covariance, "posterior_covariance", "Sigma_N", "V_N"
    ),
    quantity(book.m_N, lambda _posterior: _posterior.mean, "posterior_mean", "mu_N", "w_MAP"),
    quantity(book.predictive_mean, lambda _predictive: _predictive.mean[0], "pred_mean"),
    quantity(
        book.sigma2_N,
        lambda _predictive: _predictive.variance[0],
        "predictive_variance",
        "pred_var",
    ),
    quantity(
        book.log_evidence,
        lambda Phi, t, _prior, beta: regression.log_evidence(
            Phi, t, prior=_prior, noise_precision=beta
        ),
        "log_marginal_likelihood",
    ),
    quantity(
        book.kernel,
        lambda phi, Phi, _posterior, beta: regression.equivalent_kernel(
            phi[None], Phi, _posterior, noise_precision=beta
        )[0],
        "equivalent_kernel",
    ),
    Symbol(
        "eigenvalues",
        "The M eigenvalues lambda_i of beta Phi^T Phi, rising (PRML 3.87)",
        lambda Phi, beta: np.linalg.eigvalsh(beta * Phi.T @ Phi),
        aliases=("lambdas", "lambda_i"),
    ),
    quantity(
        book.gamma,
        lambda Phi, _prior, beta: evidence.effective_parameters(
            Phi, prior=_prior, noise_precision=beta
        ),
        "effective_parameters",
    ),
    quantity(book.alpha_new, book.alpha_new, "alpha_next", "alpha_update"),
    quantity(book.beta_new, book.beta_new, "beta_next", "beta_update"),
    Symbol(
        "_loo",
        value=lambda Phi, t, _prior, beta: cross_validation.leave_one_out(
            Phi, t, prior=_prior, noise_precision=beta
        ),
    ),
    quantity(book.leverage, lambda _loo: _loo.leverage, "hat_diagonal"),
    quantity(book.log_loo, lambda _loo: _loo.log_density, "loo"),
)


def problems(prior: Prior, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    for problem in awkward.regressions(prior, rng):
        yield problem | {
            "beta": awkward.positive(rng, 0.3, 30),
            "lam": awkward.positive(rng, 0.1, 5),
            "w": awkward.vector(rng, problem["M"]),
        }
