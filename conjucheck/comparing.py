"""`compare` and `compare_example`."""

import io
from collections.abc import Mapping
from contextlib import redirect_stderr
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np
from threadpoolctl import threadpool_limits

from conjucheck import families
from conjucheck.case import Case
from conjucheck.errors import InputError
from conjucheck.judge import judge
from conjucheck.merging import in_parts
from conjucheck.report import Report
from conjucheck.settings import Options, Settings, checked_evidence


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
        evidence: Also test `log_evidence` against PyMC's SMC estimate.
        save_trace: A netCDF file (.nc) in which to keep the draws, for ArviZ.
        loo: For a built-in regression, set exact leave-one-out densities beside PSIS-LOO.
    """
    case = Case(
        model=model,
        posterior={} if posterior is None else posterior,
        marginals={} if marginals is None else marginals,
        conditionals={} if conditionals is None else conditionals,
        predictive={} if predictive is None else predictive,
        log_evidence=checked_evidence(log_evidence),
    )
    return judge(case, Settings.of(finished=draws is not None, **options), draws)


def compare_example(
    name: str = families.DEFAULT_EXAMPLE, *, draws: Any = None, **options: Unpack[Options]
) -> Report:
    """Judge a built-in closed form against its PyMC twin, or against `draws` of that twin."""
    settings = Settings.of(finished=draws is not None, **options)
    return judge(_example(name), settings, draws)


def _example(name: str) -> Case:
    example = families.example(name)
    family = next(each for each in families.FAMILIES.values() if example in each.examples)
    case = example.make()
    return replace(case, title=example.title, equations=case.equations or family.equations)


def compare_data(
    data: Any,
    *,
    formula: str,
    basis: str | None = None,
    prior_precision: float | str | None = None,
    noise_precision: float | str | None = None,
    draws: Any = None,
    **options: Unpack[Options],
) -> Report:
    """Judge the posterior that `fit` finds for a file or a frame against its PyMC twin."""
    from conjucheck.data import sources, twins
    from conjucheck.data.regression import regress

    settings = Settings.of(finished=draws is not None, **options)
    source = sources.open_source(data)
    with threadpool_limits(1, user_api="blas"):  # thin matrices only lose by its threads
        problem = regress(
            source,
            formula=formula,
            basis=basis,
            prior_precision=prior_precision,
            noise_precision=noise_precision,
        )
        case = twins.case(problem)
    return judge(replace(case, title=f"{source.name}: {formula}"), settings, draws)


def compare_all(**options: Unpack[Options]) -> Report:
    """One report over every example, under one false-alarm budget.

    `loo` and `evidence` apply to the examples that have them.
    """
    from conjucheck.studies.workers import started

    settings, names = Settings.of(**options), list(families.EXAMPLES)
    if settings.save_trace:
        raise InputError("save_trace keeps the draws of one example, not of all.")
    share = replace(settings, false_alarm=settings.false_alarm / len(names))
    with started(settings.seed, None, None) as workers:
        reports = workers.map("Examples", partial(_one_of_all, share), names)
    whole = in_parts(reports, title=f"All {len(names)} examples")
    return replace(whole, seed=settings.seed, settings=settings.stated())


def _one_of_all(settings: Settings, name: str, rng: np.random.Generator) -> Report:
    case = _example(name)
    settings = replace(
        settings,
        seed=int(rng.integers(2**31)),
        loo=settings.loo and case.leave_one_out is not None,
        evidence=settings.evidence and case.log_evidence is not None,
    )
    with redirect_stderr(io.StringIO()):  # the examples share one progress bar
        return judge(replace(case, title=name), settings)
