"""Where a command's report goes, and the exit status that it gives."""

import os
import shlex
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from conjucheck.errors import InputError

STATUS = {"agrees": 0, "disagrees": 1, "inconclusive": 3}
BAD_INPUT = 2
INTERRUPTED = 130

Flag = Annotated[bool, Parameter(negative="")]


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class Output:
    json: Flag = False
    """Print the report as JSON, and nothing else on standard output."""
    report: Path | None = None
    """Also write the report to this file: .html, .json, .md, .tex, .xml (JUnit) or .csv."""
    verbose: Flag = False
    """Show every row of the tables."""


@dataclass(frozen=True)
class Outcome:
    """A command's work, not yet begun."""

    work: Callable[[], Any]  # gives a `Report`, or what a subclass shows in its place
    output: Output

    def deliver(self, command: str) -> int:
        if self.output.report:
            _require_apart(self.output.report, shlex.split(command))
            self.check(self.output.report)
        # Standard output is the report's alone, whatever a library or the user's code prints.
        with redirect_stdout(sys.stderr):
            report = self.work()
        report = replace(report, command=report.command or command)  # a saved one keeps its own
        if self.output.json:
            sys.stdout.write(report.to_json())
        else:
            self.show(report)
        if self.output.report:
            report.save(self.output.report)
            print(f"Wrote {self.output.report}", file=sys.stderr)
        return self.status(report)

    def check(self, destination: Path) -> None:
        from conjucheck.render import check_destination

        check_destination(destination)

    def show(self, report: Any) -> None:
        from conjucheck.render import terminal

        terminal.show(report, verbose=self.output.verbose)

    def status(self, report: Any) -> int:
        return STATUS[report.verdict]


def _require_apart(destination: Path, words: list[str]) -> None:
    """Notes and data share their extensions with reports, so a slip of the hand could lose them."""
    named = (word.partition("=")[2] if word.startswith("--") else word for word in words)
    files = [word for word in named if os.path.isfile(word)]  # noqa: PTH113 (it never raises)
    if (
        str(destination) in map(os.path.normpath, files)
        and sum(map(destination.samefile, files)) > 1
    ):
        raise InputError(f"--report would write over {destination}, which is an input.")
