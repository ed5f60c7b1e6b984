"""The same job through conjucheck's Python interface: `ours.py DATA.npz RESOLUTION`."""

import sys

import numpy as np

import conjucheck
import pymc_models
from analytic import Gaussian, regression


def body(Phi, t, resolution=0.05):
    prior = Gaussian.isotropic(size=Phi.shape[1], precision=2.0)
    posterior = regression.posterior(Phi, t, prior=prior, noise_precision=25.0)
    model = pymc_models.regression.build(
        Phi, t, prior_mean=prior.mean, prior_covariance=prior.covariance, noise_precision=25.0
    )
    report = conjucheck.compare({"w": posterior}, model=model, resolution=resolution, seed=None)
    assert report.verdict == "agrees", report


if __name__ == "__main__":
    body(**np.load(sys.argv[1]), resolution=float(sys.argv[2]))
