"""`conjucheck check`."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import conjucheck
from conjucheck.cli.options import Judging
from conjucheck.cli.output import Flag, Outcome, Output
from conjucheck.errors import InputError

Repeated = Annotated[tuple[str, ...], Parameter(negative="", show_default=False)]


class _Lenient(Outcome):
    def status(self, result: Any) -> int:
        """A commit hook must not stop at notes that hold no formula."""
        idle = all(finding.verdict == "skipped" for finding in result.findings)
        return 0 if idle else super().status(result)


class _Marking(Outcome):
    def check(self, destination: Path) -> None:
        from conjucheck.classroom import marks

        marks.check_destination(destination)

    def show(self, report: Any) -> None:
        from rich.console import Console

        from conjucheck.render import terminal

        if self.output.verbose:
            terminal.show(report, verbose=True)
        print(terminal.Sheet(Console()).encodable(str(report)))

    def status(self, report: Any) -> int:
        if feedback := _written(self.output)[1:]:
            print(f"Wrote a page for each submission in {feedback[0]}", file=sys.stderr)
        return super().status(report)


def _written(output: Output) -> list[Path]:
    """The report and its feedback, which may lie among the submissions from an earlier run."""
    from conjucheck.classroom.ledger import feedback_folder

    return list(filter(None, [output.report, output.report and feedback_folder(output.report)]))


def _require_not_an_input(report: Path | None, *folders: str | None) -> None:
    from conjucheck.classroom.ledger import is_ours

    if report and os.path.lexists(report) and not is_ours(report):
        for folder in filter(None, folders):
            if report.resolve().is_relative_to(Path(folder).resolve()):
                raise InputError(f"--report would write over {report}, which lies in {folder}.")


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
    key: Annotated[str | None, Parameter(group="Marking a folder")] = None,
    time_limit: Annotated[float | None, Parameter(group="Marking a folder")] = None,
    judging: Judging = Judging(),
    output: Output = Output(),
) -> Outcome | None:
    """Judge your notes, your formulas, or your PyMC model and its claimed posterior.

    A Python file runs as your own code, with your rights. A note is never executed.

    A folder is marked as a class's submissions: `--report marks.csv` writes the marks, and a page
    of feedback for each in marks-feedback/. What is required comes from `--key` or `--only`, and is
    otherwise the posterior's parameters.

    Args:
        files: Notes (.md, .tex, .ipynb, .txt, ...), Python files, or one folder of submissions.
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
        key: The folder that `learn --exercises` wrote. Its sheet's questions are marked.
        time_limit: The seconds that one submission may take. Default: 10.
    """
    if template is not None:
        from conjucheck import templates

        sys.stdout.write(templates.template(template))
        return None
    shared: dict[str, Any] = {"family": family, "prior": prior, "only": only}
    shared |= {"notation": notation, "symbols": symbol, "macros": macros}
    if key is not None or time_limit is not None or any(map(os.path.isdir, files)):
        if len(files) != 1:
            raise InputError(f"Marking takes one folder of submissions; got {len(files)} paths.")
        if mcmc or latex is not None or skip_empty or replace(judging, seed=0) != Judging():
            raise InputError(
                "Marking judges formulas and samples nothing: --mcmc, --latex, --skip-empty and "
                "the options of judging, other than --seed, do not apply."
            )
        _require_not_an_input(output.report, files[0], key)
        shared |= {"key": key, "time_limit": time_limit, "seed": judging.seed}
        return _Marking(lambda: conjucheck.mark(*files, ignore=_written(output), **shared), output)
    return (_Lenient if skip_empty else Outcome)(
        lambda: conjucheck.check(
            *files, mcmc=mcmc, latex=latex, skip_empty=skip_empty, **shared, **judging.keywords()
        ),
        output,
    )
