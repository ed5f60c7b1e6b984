"""`conjucheck check`."""

import sys
from typing import Annotated, Any

from cyclopts import Parameter

import conjucheck
from conjucheck.cli.options import Judging
from conjucheck.cli.output import Flag, Outcome, Output

Repeated = Annotated[tuple[str, ...], Parameter(negative="", show_default=False)]


class _Lenient(Outcome):
    def status(self, result: Any) -> int:
        """A commit hook must not stop at notes that hold no formula."""
        idle = all(finding.verdict == "skipped" for finding in result.findings)
        return 0 if idle else super().status(result)


def check(
    *files: str,
    family: str | None = None,
    prior: str | None = None,
    only: Repeated = (),
    mcmc: Flag = False,
    template: str | None = None,
    latex: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    notation: str | None = None,
    symbol: Repeated = (),
    macros: Repeated = (),
    skip_empty: Flag = False,
    judging: Judging = Judging(),
    output: Output = Output(),
) -> Outcome | None:
    """Judge your notes, your formulas, or your PyMC model and its claimed posterior.

    A Python file runs as your own code, with your rights. A note is never executed.

    Args:
        files: Notes (.md, .tex, .ipynb, .txt, ...), or Python files with formulas or a model.
        family: Whose symbols the formulas use. Default: regression.
        prior: general, zero-mean, isotropic or zero-mean-isotropic.
        only: Judge this quantity alone. May be repeated.
        mcmc: Add PyMC's draws as a second witness.
        template: Print a starter file: derivation, wrapper, model, gibbs, or a family's name.
        latex: Judge this formula.
        notation: bishop, murphy, rasmussen, wikipedia or cs229. Default: detected.
        symbol: What a note's letter means, as in 'V=S_N'. May be repeated.
        macros: A file that defines the notes' macros. May be repeated.
        skip_empty: Do not fail on notes in which nothing can be checked.
    """
    if template is not None:
        from conjucheck import templates

        sys.stdout.write(templates.template(template))
        return None
    return (_Lenient if skip_empty else Outcome)(
        lambda: conjucheck.check(
            *files,
            family=family,
            prior=prior,
            only=only,
            mcmc=mcmc,
            latex=latex,
            notation=notation,
            symbols=symbol,
            macros=macros,
            skip_empty=skip_empty,
            **judging.keywords(),
        ),
        output,
    )
