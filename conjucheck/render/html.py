"""A report as one HTML file that needs no network."""

from collections.abc import Sequence
from functools import partial
from html import escape
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined

from conjucheck.estimates import Estimates
from conjucheck.render import counterexamples, figures, fits, grids, mathml, tables, wording
from conjucheck.results import Plot, Result


def render(result: Result) -> str:
    return _page("report.html", result=result, draw=partial(figures.pictures, serials=count(1)))


def framed(result: Result) -> str:
    """The page in a frame of its own, so that its styles and a notebook's leave each other be."""
    title = escape(wording.printable(f"{result.title}: {result.verdict}"))
    return (
        f'<iframe sandbox title="{title}" srcdoc="{escape(render(result))}" '
        'style="width: 100%; height: 36rem; border: 0; resize: vertical"></iframe>'
    )


def render_fit(fit: Estimates, plots: Sequence[Plot]) -> str:
    return _page("fit.html", fit=fit, fits=fits, pictures=figures.plotted(plots, count(1)))


def _page(template: str, **content: object) -> str:
    environment = Environment(
        loader=PackageLoader("conjucheck.render"),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(template).render(
        **content,
        grids=grids,
        mathml=mathml,
        counterexamples=counterexamples,
        tables=tables,
        wording=wording,
    )


def _printable(value: object) -> object:
    return value if hasattr(value, "__html__") else wording.printable(str(value))
