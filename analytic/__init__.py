"""Closed forms of Bayesian linear regression: arrays in, frozen distributions out.

Equation numbers are those of Bishop, Pattern Recognition and Machine Learning (PRML).
"""

from analytic import (
    basis,
    beta_binomial,
    chunked,
    cross_validation,
    dirichlet_multinomial,
    evidence,
    gamma_exponential,
    gamma_poisson,
    least_squares,
    linear_gaussian,
    multi_output,
    normal_gamma,
    normal_mean,
    normal_wishart,
    regression,
    unknown_noise,
)
from analytic.distributions import Beta, Dirichlet, Gamma, Normal, Wishart
from analytic.errors import (
    IllConditionedError,
    IndispensableRowError,
    InputError,
    PerfectFitError,
    RankDeficientError,
)
from analytic.gaussian import Gaussian
from analytic.multi_output import MatrixGaussian
from analytic.normal_gamma import UnivariateNormalGamma
from analytic.normal_wishart import NormalWishart
from analytic.predictive import Predictive
from analytic.student_t import StudentT, StudentTMargins
from analytic.unknown_noise import NormalGamma

__all__ = [
    "Beta",
    "Dirichlet",
    "Gamma",
    "Gaussian",
    "IllConditionedError",
    "IndispensableRowError",
    "InputError",
    "MatrixGaussian",
    "Normal",
    "NormalGamma",
    "NormalWishart",
    "PerfectFitError",
    "Predictive",
    "RankDeficientError",
    "StudentT",
    "StudentTMargins",
    "UnivariateNormalGamma",
    "Wishart",
    "basis",
    "beta_binomial",
    "chunked",
    "cross_validation",
    "dirichlet_multinomial",
    "evidence",
    "gamma_exponential",
    "gamma_poisson",
    "least_squares",
    "linear_gaussian",
    "multi_output",
    "normal_gamma",
    "normal_mean",
    "normal_wishart",
    "regression",
    "unknown_noise",
]
