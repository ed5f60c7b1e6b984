"""`conjucheck show`."""

from pathlib import Path

import conjucheck
from conjucheck.cli.output import Outcome, Output


def show(saved: Path, /, *, output: Output = Output()) -> Outcome:
    """Show a saved JSON report again, or write it in another format. Nothing is sampled.

    Args:
        saved: A report that was written as .json.
    """
    return Outcome(lambda: conjucheck.Report.load(saved), output)
