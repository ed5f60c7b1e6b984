"""Closed forms of Bayesian linear regression: arrays in, frozen distributions out.

Equation numbers are those of Bishop, Pattern Recognition and Machine Learning (PRML).
"""

from analytic import basis, least_squares, linear_gaussian, regression, unknown_noise
from analytic.distributions import Beta, Dirichlet, Gamma, Normal, Wishart
from analytic.errors import IllConditionedError, InputError, PerfectFitError, RankDeficientError
from analytic.gaussian import Gaussian
from analytic.predictive import Predictive
from analytic.student_t import StudentT, StudentTMargins
from analytic.unknown_noise import NormalGamma

__all__ = [
    "Beta",
    "Dirichlet",
    "Gamma",
    "Gaussian",
    "IllConditionedError",
    "InputError",
    "Normal",
    "NormalGamma",
    "PerfectFitError",
    "Predictive",
    "RankDeficientError",
    "StudentT",
    "StudentTMargins",
    "Wishart",
    "basis",
    "least_squares",
    "linear_gaussian",
    "regression",
    "unknown_noise",
]
