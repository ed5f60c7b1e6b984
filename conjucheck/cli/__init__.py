"""The `conjucheck` command. Nothing heavy is imported until a subcommand runs."""

import gc
import shlex
import sys
from collections.abc import Sequence
from importlib.metadata import version

from cyclopts import App, CycloptsError

from conjucheck.cli.calibrate import calibrate
from conjucheck.cli.check import check
from conjucheck.cli.compare import compare
from conjucheck.cli.fit import fit
from conjucheck.cli.learn import learn
from conjucheck.cli.output import BAD_INPUT, INTERRUPTED, Outcome
from conjucheck.cli.show import show
from pymc_models.collector import rarely

app = App(
    name="conjucheck",
    help="Cross-validate closed-form Bayesian results against PyMC.\n\n"
    "Exit status: 0 agrees, 1 disagrees, 2 bad input, 3 inconclusive.",
    version=lambda: version("conjucheck"),
    result_action="return_value",
)
app.command(compare)
app.command(check)
app.command(fit)
app.command(calibrate)
app.command(learn)
app.command(show)


def run() -> None:
    """The command as a process of its own."""
    with rarely():
        status = main()
        gc.freeze()  # or the interpreter would collect once more on its way out
    raise SystemExit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        outcome = app(words, exit_on_error=False)
        return (
            outcome.deliver(shlex.join(["conjucheck", *words]))
            if isinstance(outcome, Outcome)
            else 0
        )
    except CycloptsError:  # it has printed its message
        return BAD_INPUT
    except KeyboardInterrupt:
        print("conjucheck: interrupted", file=sys.stderr)
        return INTERRUPTED
    except ValueError as error:
        # Each of the three packages has an InputError of its own, as they share no code.
        if not any(kind.__name__ == "InputError" for kind in type(error).__mro__):
            raise
        print(f"conjucheck: {error}", file=sys.stderr)
        return BAD_INPUT
