"""`compare` and `compare_example`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Unpack

from conjucheck import families
from conjucheck.case import Case
from conjucheck.judge import judge
from conjucheck.report import Report
from conjucheck.settings import Options, Settings, within


def compare(
    posterior: Mapping[str, Any] | None = None,
    *,
    model: Any = None,
    draws: Any = None,
    predictive: Mapping[str, Any] | None = None,
    marginals: Mapping[str, Any] | None = None,
    conditionals: Mapping[str, Any] | None = None,
    log_evidence: float | None = None,
    **options: Unpack[Options],
) -> Report:
    """Judge claimed distributions against a PyMC model, a sampler's draws, or both.

    Args:
        posterior: Variable names to distributions of `analytic` or frozen SciPy ones. An entry
            may be a function of other variables, by name; the entries multiply to the joint.
        model: A `pymc.Model`. It is sampled unless `draws` are given, and is left as it was.
        draws: A DataTree, or a dict of arrays of shape (chain, draw, ...).
        predictive: The posterior predictive of variables of the model or the draws.
        marginals: Each variable's marginal alone.
        conditionals: Full conditionals, as in a Gibbs sampler, each judged on its own.
        log_evidence: The log marginal likelihood.
        seed: The same seed gives the same numbers. Default 0; None takes a fresh one.
        false_alarm: The most that a right claim is rejected. Default 1e-6; 1e-3 with `draws`.
        resolution: The error to be caught 99 times in 100, in posterior sds for a mean and as a
            fraction for an sd. Default 0.05; 0.3 with `draws`.
        sampler: "nutpie", "nuts", "slice" or "metropolis".
        exact_only: Test Bayes' rule on the model's density, and draw nothing.
    """
    case = Case(
        model=model,
        posterior={} if posterior is None else posterior,
        marginals={} if marginals is None else marginals,
        conditionals={} if conditionals is None else conditionals,
        predictive={} if predictive is None else predictive,
        log_evidence=None
        if log_evidence is None
        else within("log_evidence", log_evidence, -1e300, 1e300),
    )
    return judge(case, Settings.of(finished=draws is not None, **options), draws)


def compare_example(
    name: str = families.DEFAULT_EXAMPLE, *, draws: Any = None, **options: Unpack[Options]
) -> Report:
    """Judge a built-in closed form against its PyMC twin, or against `draws` of that twin."""
    example = families.example(name)
    settings = Settings.of(finished=draws is not None, **options)
    return judge(replace(example.make(), title=example.title), settings, draws)
