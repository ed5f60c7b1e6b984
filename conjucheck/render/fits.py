"""A fit as tables and sentences, and those on a terminal."""

import io
import math
from collections.abc import Iterable
from typing import Any

from rich.console import Console
from rich.text import Text

from conjucheck.estimates import Estimates
from conjucheck.render import numbers
from conjucheck.render.terminal import Sheet
from conjucheck.results import Table

EXTENSIONS = (".html", ".json")
MOST_PREDICTIONS = 1000  # on a page

_PREDICTIONS = 40  # on a terminal
_DIGITS = 6


def coefficients(fit: Estimates) -> Table:
    columns = {"term": "", "mean": _format(fit.mean, fit.std_error), "std error": "z.4g"}
    columns |= dict.fromkeys(_ends(fit), columns["mean"])
    rows = zip(fit.terms, fit.mean, fit.std_error, fit.lower, fit.upper, strict=True)
    return Table(title="Coefficients", columns=columns, rows=tuple(map(_row, rows)))


def predictions(fit: Estimates, most: int | None) -> Table | None:
    if (new := fit.predictions) is None:
        return None
    columns = {"row": "", "mean": _format(new.mean[:most], new.sd[:most]), "sd": "z.4g"}
    columns |= dict.fromkeys(_ends(fit), columns["mean"])
    lists: list[Any] = [new.place, new.mean, new.sd, new.lower, new.upper]
    if any(new.note[:most]):
        columns["no prediction"] = ""
        lists.append(new.note)
    rows = tuple(map(_row, zip(*(values[:most] for values in lists), strict=True)))
    title = f"Predictions of {fit.target}"
    if len(rows) < len(new.place):
        title += f": the first {len(rows):,} of {len(new.place):,} (--json has all)"
    if lacking := sum(map(bool, new.note)):
        title += f"; none for {lacking:,} of the rows"
    return Table(title=title, columns=columns, rows=rows)


def facts(fit: Estimates) -> dict[str, str]:
    """The noise, the evidence and leave-one-out, or why each is missing."""
    said = {}
    if fit.noise_interval:
        low, high = fit.noise_interval
        said["Noise sd"] = (
            f"{fit.noise_sd:.6g} ({numbers.percent(fit.mass)}: {low:.4g} to {high:.4g}), "
            f"on {fit.dof:,} degree{'' if fit.dof == 1 else 's'} of freedom"
        )
    elif not fit.exact_fit:
        said["Noise sd"] = f"{fit.noise_sd:.6g}"
    if fit.effective_parameters is not None:
        said["Effective parameters"] = f"{fit.effective_parameters:.4g}"
    said["Log evidence"] = fit.notes.get("log_evidence") or f"{fit.log_evidence:.2f}"
    if score := fit.leave_one_out:
        said["Leave-one-out"] = (
            f"log density {score.log_density:.2f}, root mean square error {score.rms_error:.6g}"
        )
    return said if score else said | {"Leave-one-out": fit.notes["leave_one_out"]}


def show(fit: Estimates, console: Console | None = None, verbose: bool = False) -> None:
    """Print `fit`; with `verbose`, every prediction."""
    console = console or Console()
    console.print(Text("\n").join(_lines(fit, Sheet(console), verbose)), soft_wrap=True)


def render(fit: Estimates) -> str:
    """What `show` prints on 100 columns, without colour."""
    sheet = Sheet(Console(file=io.StringIO(), width=100))
    return "\n".join(line.plain for line in _lines(fit, sheet, verbose=False))


def _lines(fit: Estimates, sheet: Sheet, verbose: bool) -> list[Text]:
    lines = [*sheet.wrap(sheet.text(fit.description))]
    if fit.exact_fit:
        lines += sheet.note("An exact fit", fit.notes["exact_fit"])
    lines += [Text(), *sheet.grid(coefficients(fit)), Text()]
    for label, fact in facts(fit).items():
        lines += sheet.note(label, fact)
    if table := predictions(fit, None if verbose else _PREDICTIONS):
        lines += [Text(), *sheet.grid(table)]
    return lines


def _ends(fit: Estimates) -> tuple[str, str]:
    return numbers.percent((1 - fit.mass) / 2), numbers.percent((1 + fit.mass) / 2)


def _format(means: Iterable[float], errors: Iterable[float]) -> str:
    """Enough digits for each interval's ends to differ from its centre."""
    pairs = zip(means, errors, strict=True)
    ratio = max((abs(mean) / error for mean, error in pairs if error > 0), default=0)
    return f"z.{min(max(_DIGITS, 2 + math.ceil(math.log10(ratio))), 16) if ratio else 12}g"


def _row(cells: Iterable[object]) -> tuple[str | float | None, ...]:
    def cell(value: object) -> str | float | None:
        if isinstance(value, str):
            return " ".join(value.split())
        return value if isinstance(value, float) and not math.isnan(value) else None

    return tuple(map(cell, cells))
