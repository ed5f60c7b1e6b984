"""A report as one HTML file that needs no network."""

from functools import partial
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined

from conjucheck.render import counterexamples, figures, grids, tables, wording
from conjucheck.results import Result


def render(result: Result) -> str:
    environment = Environment(
        loader=PackageLoader("conjucheck.render"),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("report.html").render(
        result=result,
        draw=partial(figures.pictures, serials=count(1)),
        grids=grids,
        counterexamples=counterexamples,
        tables=tables,
        wording=wording,
    )


def _printable(value: object) -> object:
    return value if hasattr(value, "__html__") else wording.printable(str(value))
