"""`conjucheck check`."""

import sys
from typing import Annotated

from cyclopts import Parameter

import conjucheck
from conjucheck.cli.options import Judging
from conjucheck.cli.output import Flag, Outcome, Output


def check(
    *files: str,
    family: str | None = None,
    prior: str | None = None,
    only: Annotated[tuple[str, ...], Parameter(negative="", show_default=False)] = (),
    mcmc: Flag = False,
    template: str | None = None,
    judging: Judging = Judging(),
    output: Output = Output(),
) -> Outcome | None:
    """Judge your formulas, or your PyMC model and its claimed posterior.

    A Python file runs as your own code, with your rights.

    Args:
        files: Python files that define formulas, or a model and claims.
        family: Whose symbols the formulas use. Default: regression.
        prior: general, zero-mean, isotropic or zero-mean-isotropic.
        only: Judge this quantity alone. May be repeated.
        mcmc: Add PyMC's draws as a second witness.
        template: Print a starter file: derivation, wrapper, model, gibbs, or a family's name.
    """
    if template is not None:
        from conjucheck import templates

        sys.stdout.write(templates.template(template))
        return None
    return Outcome(
        lambda: conjucheck.check(
            *files, family=family, prior=prior, only=only, mcmc=mcmc, **judging.keywords()
        ),
        output,
    )
