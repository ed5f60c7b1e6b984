"""Bayes' theorem for Gaussian variables (PRML 2.3.3)."""

import numpy as np

import pymc_models
from analytic import Gaussian, linear_gaussian
from conjucheck.case import Case
from conjucheck.families.record import Example, Family


def _example() -> Case:
    prior = Gaussian(mean=[1.0, -2.0], covariance=[[2.0, 0.9], [0.9, 0.5]])
    y = np.array([0.4, -3.1, 2.2])
    system = {
        "matrix": np.array([[1.0, 0.5], [-0.7, 1.2], [0.3, -0.8]]),
        "offset": np.array([0.2, -0.4, 0.6]),
        "noise_covariance": np.array([[0.3, 0.1, 0.0], [0.1, 0.6, -0.2], [0.0, -0.2, 0.4]]),
    }
    posterior = linear_gaussian.posterior(y, prior, **system)
    return Case(
        description="Two unknowns x, read three ways as y = A x + b with correlated noise.",
        model=pymc_models.linear_gaussian.build(
            y, prior_mean=prior.mean, prior_covariance=prior.covariance, **system
        ),
        posterior={"x": posterior},
        predictive={"y_new": linear_gaussian.marginal(posterior, **system)},
        log_evidence=float(linear_gaussian.marginal(prior, **system).logpdf(y)),
        symbols={"x": ("mean_x", "Sigma"), "y_new": ("mean_y_new", "cov_y_new")},
    )


FAMILY = Family(
    name="linear-gaussian",
    examples=(Example("linear-gaussian", "A linear-Gaussian system", _example),),
)
