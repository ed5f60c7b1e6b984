"""What there is to say of a regression: its coefficients, noise, evidence and leave-one-out."""

import math
from typing import Any

import numpy as np
from scipy.special import gammaincinv

import analytic
from analytic import Gaussian, NormalGamma
from conjucheck.data import margins
from conjucheck.data.regression import Regression, within
from conjucheck.estimates import MASS, LeaveOneOut


def fields(regression: Regression) -> dict[str, Any]:
    """Those of `Estimates` that the regression settles."""
    choice, weights = regression.choice, margins.weights(regression)
    notes: dict[str, str] = {}
    return {
        "description": regression.description,
        "data": regression.design.source.name,
        "target": regression.target,
        "rows": regression.rows,
        "dropped": regression.dropped,
        "prior": choice.prior if isinstance(choice.prior, str) else "gaussian",
        "prior_precision": choice.prior_precision,
        "noise_precision": choice.noise_precision,
        "converged": choice.maximum and choice.maximum.converged,
        "effective_parameters": choice.maximum and choice.maximum.effective_parameters,
        "exact_fit": regression.exact_fit,
        "terms": tuple(regression.terms),
        "mean": weights.mean,
        "std_error": weights.scale,
        "sd": weights.sd,
        "lower": weights.lower,
        "upper": weights.upper,
        **_noise(regression, notes),
        "log_evidence": _log_evidence(regression, notes),
        "leave_one_out": _leave_one_out(regression, notes),
        "notes": notes,
    }


def _noise(regression: Regression, notes: dict[str, str]) -> dict[str, Any]:
    posterior, spare = regression.posterior, regression.rows - len(regression.terms)
    sd = interval = None
    if isinstance(posterior, NormalGamma):
        sd = math.sqrt(posterior.rate / posterior.shape)
        tails = (1 - MASS) / 2, (1 + MASS) / 2
        low, high = np.sqrt(gammaincinv(posterior.shape, tails) / posterior.rate)
        interval = float(1 / high), float(1 / low)
    elif regression.noise_precision:
        sd = regression.noise_precision**-0.5
    elif spare:
        sd = 0.0
        notes["exact_fit"] = (
            "The residuals are no more than rounding, so the standard errors are 0 "
            "and the noise has no posterior."
        )
    else:
        notes["exact_fit"] = (
            "With as many terms as rows the curve passes through every point, "
            "so the noise and the standard errors are unknown."
        )
    dof = None if regression.noise_precision else spare
    return {"noise_sd": sd, "noise_interval": interval, "dof": dof}


def _log_evidence(regression: Regression, notes: dict[str, str]) -> float | None:
    choice, posterior = regression.choice, regression.posterior
    if choice.maximum:
        return choice.maximum.log_evidence
    if isinstance(choice.prior, Gaussian):
        assert isinstance(posterior, Gaussian)
        assert choice.noise_precision
        return regression.data.log_evidence(choice.prior, posterior, choice.noise_precision)
    notes["log_evidence"] = "An improper prior has none; give a prior precision for one."
    return None


def _leave_one_out(regression: Regression, notes: dict[str, str]) -> LeaveOneOut | None:
    spare = regression.rows - len(regression.terms)
    if regression.exact_fit:
        reason = "An exact fit leaves no noise to predict with."
    elif (regression.prior, spare) in (("reference", 1), ("flat", 0)):
        reason = "With a row left out, too few remain."
    else:
        try:
            score = regression.data.leave_one_out(
                regression.prior, regression.posterior, regression.noise_precision
            )
            return LeaveOneOut(log_density=score.log_density, rms_error=score.rms_error)
        except analytic.IndispensableRowError as error:
            design = regression.design
            place = within(design.source, design.place(error.row))
            reason = f"It does not exist: without {place}, {regression.cause(error.cause)}."
    notes["leave_one_out"] = reason
    return None
