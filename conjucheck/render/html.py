"""A report as one HTML file that needs no network."""

from collections.abc import Sequence
from functools import partial
from html import escape
from itertools import count

from conjucheck.estimates import Estimates
from conjucheck.render import figures, fits, pages, wording
from conjucheck.results import Plot, Result


def render(result: Result) -> str:
    return pages.fill(
        "conjucheck.render",
        "report.html",
        result=result,
        draw=partial(figures.pictures, serials=count(1)),
    )


def framed(result: Result) -> str:
    """The page in a frame of its own, so that its styles and a notebook's leave each other be."""
    title = escape(wording.printable(f"{result.title}: {result.verdict}"))
    return (
        f'<iframe sandbox title="{title}" srcdoc="{escape(render(result))}" '
        'style="width: 100%; height: 36rem; border: 0; resize: vertical"></iframe>'
    )


def render_fit(fit: Estimates, plots: Sequence[Plot]) -> str:
    return pages.fill(
        "conjucheck.render",
        "fit.html",
        fit=fit,
        fits=fits,
        pictures=figures.plotted(plots, count(1)),
    )
