"""The textbook's formulas, explicit inverses and all, in 150-digit arithmetic."""

import mpmath
import numpy as np

mp = mpmath.mp.clone()
mp.dps = 150


def exact(array):
    """The float64 values as an mpmath matrix; a vector becomes a column."""
    return array if isinstance(array, mp.matrix) else mp.matrix(np.asarray(array, float).tolist())


def rounded(matrix):
    return np.array(matrix.tolist(), dtype=float)


def posterior(Phi, t, m_0, precision_0, beta):
    """m_N and S_N (3.50, 3.51)."""
    Phi, precision_0 = exact(Phi), exact(precision_0)
    S_N = (precision_0 + mp.mpf(beta) * Phi.T * Phi) ** -1
    return S_N * (precision_0 * exact(m_0) + mp.mpf(beta) * Phi.T * exact(t)), S_N


def logpdf(x, mean, covariance):
    """ln N(x | mean, covariance) (2.43)."""
    d, S = exact(x) - exact(mean), exact(covariance)
    distance = (d.T * mp.lu_solve(S, d))[0]
    return float(-(len(d) * mp.log(2 * mp.pi) + mp.log(mp.det(S)) + distance) / 2)


def digits(got, expected):
    """Correct significant digits of the worst entry, at most 16."""
    expected = np.ravel(rounded(expected) if isinstance(expected, mp.matrix) else expected)
    return -np.log10(max(np.abs((np.ravel(got) - expected) / expected).max(), 1e-16))


def matrix_digits(got, expected):
    """The same for a covariance or precision, each entry against its two diagonal entries."""
    expected = rounded(exact(expected))
    sd = np.sqrt(expected.diagonal())
    return -np.log10(max(np.abs((got - expected) / np.outer(sd, sd)).max(), 1e-16))


def mean_digits(got, mean, covariance):
    """The same for a mean, each entry against its size plus its sd, since it may be zero."""
    mean = rounded(mean).ravel()
    scale = np.abs(mean) + np.sqrt(rounded(covariance).diagonal())
    return -np.log10(max(np.abs((got - mean) / scale).max(), 1e-16))


def least_squares(Phi, t):
    """w_ML (3.15) and (Phi^T Phi)^-1."""
    M = exact(Phi).cols
    return posterior(Phi, t, np.zeros(M), np.zeros((M, M)), 1)
