"""Closed forms of Bayesian linear regression: arrays in, frozen distributions out.

Equation numbers are those of Bishop, Pattern Recognition and Machine Learning (PRML).
"""

from analytic import basis, least_squares, linear_gaussian, regression
from analytic.distributions import Beta, Dirichlet, Gamma, Normal, Wishart
from analytic.errors import IllConditionedError, InputError, RankDeficientError
from analytic.gaussian import Gaussian
from analytic.predictive import Predictive

__all__ = [
    "Beta",
    "Dirichlet",
    "Gamma",
    "Gaussian",
    "IllConditionedError",
    "InputError",
    "Normal",
    "Predictive",
    "RankDeficientError",
    "Wishart",
    "basis",
    "least_squares",
    "linear_gaussian",
    "regression",
]
