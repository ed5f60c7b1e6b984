"""Check an existing class, here scikit-learn's BayesianRidge: `conjucheck check wrapper.py`."""

from typing import Any

from sklearn.linear_model import BayesianRidge


def fitted(Phi: Any, t: Any, alpha: Any, beta: Any) -> Any:
    # Its `alpha` is PRML's beta and its `lambda` PRML's alpha. Overwhelming hyperpriors pin both.
    pins = {"alpha_1": 1e15 * beta, "alpha_2": 1e15, "lambda_1": 1e15 * alpha, "lambda_2": 1e15}
    return BayesianRidge(fit_intercept=False, **pins).fit(Phi, t)


def m_N(Phi: Any, t: Any, alpha: Any, beta: Any) -> Any:
    return fitted(Phi, t, alpha, beta).coef_


def S_N(Phi: Any, t: Any, alpha: Any, beta: Any) -> Any:
    return fitted(Phi, t, alpha, beta).sigma_


def sigma2_N(Phi: Any, t: Any, alpha: Any, beta: Any, phi: Any) -> Any:
    return fitted(Phi, t, alpha, beta).predict([phi], return_std=True)[1] ** 2
