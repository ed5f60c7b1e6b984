"""The script that people write by hand: `handwritten.py DATA.npz DRAWS`."""

import sys

import arviz as az
import numpy as np
import pymc as pm

ALPHA, BETA = 2.0, 25.0


def model_of(Phi, t):
    with pm.Model() as model:
        w = pm.Normal("w", 0, ALPHA**-0.5, shape=Phi.shape[1])
        pm.Normal("t", Phi @ w, BETA**-0.5, observed=t)
    return model


def body(Phi, t, draws=1000):
    """The smallest ESS, and whether the means look right."""
    S_N = np.linalg.inv(ALPHA * np.eye(Phi.shape[1]) + BETA * Phi.T @ Phi)
    m_N = BETA * S_N @ Phi.T @ t
    with model_of(Phi, t):
        trace = pm.sample(draws, chains=4, nuts_sampler="nutpie", progressbar=False, quiet=True)
    summary = az.summary(trace, round_to="none")
    return summary["ess_bulk"].min(), np.allclose(summary["mean"], m_N, rtol=0.05)


if __name__ == "__main__":
    print(*body(**np.load(sys.argv[1]), draws=int(sys.argv[2])))
