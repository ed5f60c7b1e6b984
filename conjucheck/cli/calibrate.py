"""`conjucheck calibrate`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import conjucheck
from conjucheck.cli.output import Outcome, Output


def calibrate(
    model: Path | None = None,
    /,
    *,
    family: str | None = None,
    study: Annotated[list[str] | None, Parameter(negative="")] = None,
    runs: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    output: Output = Output(),
) -> Outcome:
    """Measure the judge itself, or run simulation-based calibration (sbc) of a model.

    Args:
        model: A Python file that defines `model`, a PyMC model. It runs as your own code.
        family: A built-in family, such as regression.
        study: false-alarms, nuts, power, mistakes or sbc; may be repeated. Default: sbc with a
            model or a family, and otherwise the other four.
        runs: The replicates of each study. Each has a small default of its own.
        seed: The same seed gives the same numbers, on any workers.
        jobs: The number of processes. Default: one for each core.
        scheduler: The address of a Dask scheduler, to run there instead.
    """
    return Outcome(
        lambda: conjucheck.calibrate(
            model, family=family, study=study, runs=runs, seed=seed, jobs=jobs, scheduler=scheduler
        ),
        output,
    )
