"""`conjucheck compare`."""

import conjucheck
from conjucheck.cli.options import Judging
from conjucheck.cli.output import Outcome, Output


def compare(
    example: str = "sinusoid", /, *, judging: Judging = Judging(), output: Output = Output()
) -> Outcome:
    """Test a closed-form posterior against PyMC's MCMC.

    Args:
        example: line, sinusoid, polynomial, correlated-prior, few-points, least-squares or
            linear-gaussian.
    """
    return Outcome(lambda: conjucheck.compare_example(example, **judging.keywords()), output)
