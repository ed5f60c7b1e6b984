"""`conjucheck compare`."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import conjucheck
from conjucheck.cli.fit import Modelling
from conjucheck.cli.options import Judging
from conjucheck.cli.output import Flag, Outcome, Output
from conjucheck.errors import InputError


def compare(
    example: Annotated[str | None, Parameter(name="EXAMPLE|DATA")] = None,
    /,
    *,
    listing: Annotated[Flag, Parameter(name="--list")] = False,
    every: Annotated[Flag, Parameter(name="--all")] = False,
    loo: Flag = False,
    evidence: Flag = False,
    modelling: Modelling = Modelling(),
    judging: Judging = Judging(),
    output: Output = Output(),
) -> Outcome | None:
    """Test a closed-form posterior against PyMC's MCMC.

    Args:
        example: A name from --list (default: sinusoid) or, with --formula, a data file.
        listing: Print the examples.
        every: One report over all the examples, under one false-alarm budget.
        loo: Set exact leave-one-out densities beside ArviZ's PSIS-LOO.
        evidence: Test the log evidence against PyMC's SMC estimate.
    """
    if listing:
        from conjucheck.families import EXAMPLES

        width = max(map(len, EXAMPLES))
        print("\n".join(f"{name:{width}}  {each.title}" for name, each in EXAMPLES.items()))
        return None
    options: dict[str, Any] = judging.keywords() | {"loo": loo, "evidence": evidence}
    if every:
        if example is not None or modelling != Modelling() or options.pop("draws") is not None:
            raise InputError("--all runs every example, so it takes no example, data or --trace.")
        return Outcome(lambda: conjucheck.compare_all(**options), output)
    if modelling != Modelling() or Path(example or "").suffix:
        if example is None or modelling.formula is None:
            raise InputError('Give a data file and a formula: compare data.csv --formula "y ~ x".')
        options |= modelling.keywords()
        return Outcome(lambda: conjucheck.compare_data(example, **options), output)
    named = () if example is None else (example,)
    return Outcome(lambda: conjucheck.compare_example(*named, **options), output)
