"""A derivation to check: `conjucheck check derivation.py`.

Name each function for the quantity that it claims. Its arguments are filled by name, with true
values, so each formula is judged on its own.
"""

from typing import Any

import numpy as np

PRIOR = "general"  # p(w) = N(m_0, S_0); or "zero-mean", "isotropic", "zero-mean-isotropic"


def S_N(S_0: Any, beta: Any, Phi: Any) -> Any:
    return np.linalg.inv(np.linalg.inv(S_0) + beta * Phi.T @ Phi)


def m_N(S_N: Any, S_0: Any, m_0: Any, beta: Any, Phi: Any, t: Any) -> Any:
    return S_N @ (np.linalg.inv(S_0) @ m_0 + beta * Phi.T @ t)


def sigma2_N(phi: Any, S_N: Any, beta: Any) -> Any:
    return 1 / beta + phi @ S_N @ phi
