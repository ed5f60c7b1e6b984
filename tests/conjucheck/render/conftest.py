"""Reports built by hand, shaped like those of a real run."""

import math
from dataclasses import replace

import pytest

from conjucheck.report import Report
from conjucheck.results import Chains, Finding, Plot, Resolution, Row


def statistical(quantity, count, gradient=False):
    rows = []
    for i in range(count):
        value, z = math.cos(i), 2 * math.sin(1.7 * i)
        rows.append(
            Row(
                label=f"{quantity}[{i}]",
                closed_form=value,
                mcmc=value + 0.0012 * z,
                mcse=0.0012,
                z=z,
                gradient=value if gradient else None,
            )
        )
    message = f"The draws match {quantity}."
    return Finding(
        quantity=quantity, verdict="agrees", route="statistical", message=message, rows=tuple(rows)
    )


def plots(label):
    x = [i / 10 for i in range(-5, 16)]
    mean = [math.sin(6 * v) for v in x]
    half = [0.3 + 1e4 * max(-v, v - 1, 0) ** 3 for v in x]
    curves = {
        "mean": mean,
        "lower": [m - h for m, h in zip(mean, half, strict=True)],
        "upper": [m + h for m, h in zip(mean, half, strict=True)],
    }
    band = {"x": x, "x_mcmc": x, "x_data": x[5:16], "t_data": mean[5:16], **curves}
    band |= {f"{key}_mcmc": values for key, values in curves.items()}
    turn = [i * math.tau / 20 for i in range(21)]
    ellipses = {
        "labels": [label, "w[1]"],
        "x": x,
        "y": mean,
        "contours": [[[math.cos(a) for a in turn], [math.sin(a) for a in turn]]],
        "masses": [0.5],
    }
    pdf = [math.exp(-v * v) for v in x]
    density = {"label": label, "x": x, "pdf": pdf, "edges": x, "heights": pdf[1:]}
    return (
        Plot(kind="band", title="The predictive", data=band),
        Plot(kind="ellipses", title=f"The posterior of {label}", data=ellipses),
        Plot(kind="density", title=f"The density of {label}", data=density),
    )


@pytest.fixture
def agreeing():
    exact = ("m_N", "S_N", "predictive_mean", "sigma2_N", "log_evidence")
    return Report(
        title="sinusoid",
        verdict="agrees",
        summary="An error of 0.05 sd would have been caught.",
        description="Nine Gaussian basis functions and a bias, with β = 25.",
        findings=(
            *(
                Finding(quantity=q, verdict="agrees", route="exact", message="Holds.")
                for q in exact
            ),
            Finding(quantity="chains", verdict="agrees", route="health", message="Healthy."),
            statistical("m_N", 10, gradient=True),
            statistical("S_N", 55, gradient=True),
            statistical("w", 20),
            statistical("predictive_mean", 15),
            statistical("sigma2_N", 15),
            statistical("t_new", 30),
        ),
        resolution=Resolution(mean=0.04, sd=0.035, correlation=0.05, exact=1e-11),
        chains=Chains(
            sampler="nutpie",
            chains=4,
            draws=8000,
            runs=1,
            r_hat=1.0004,
            ess=21034.2,
            divergences=0,
            z_limit=4.6,
        ),
        plots=plots("w[0]"),
        seed=2**100,
        settings={"false_alarm": 1e-6, "exact_only": False},
        versions={"conjucheck": "0.1.0"},
        command="conjucheck compare sinusoid",
    )


@pytest.fixture
def failing(agreeing):
    finding = statistical("S_N", 55)
    rows = list(finding.rows)
    rows[40] = replace(rows[40], z=0.1, rejected=True)
    rows[7] = replace(rows[7], z=-31.0, rejected=True)
    failed = replace(
        finding,
        verdict="disagrees",
        message="The draws are too narrow.",
        hint="Is a precision used as a variance?",
        blame="sampler",
        file="notes.md",
        line=12,
        rows=tuple(rows),
    )
    skipped = Finding(quantity="w_ML", verdict="skipped", route="exact", message="N is below M.")
    return replace(
        agreeing,
        verdict="disagrees",
        summary="The sampler is at fault.",
        blame="sampler",
        findings=(statistical("m_N", 10), failed, skipped),
    )


@pytest.fixture
def hollow(agreeing):
    """Every number that may be missing is."""
    rows = (Row(label="a", closed_form=None), Row(label="b", closed_form=1.0, mcmc=1.0, mcse=0.0))
    finding = Finding(
        quantity="w", verdict="inconclusive", route="statistical", message="NaN.", rows=rows
    )

    def blank(value):
        if isinstance(value, list):
            return [blank(item) for item in value]
        return value if isinstance(value, str) else None

    return Report(
        title="hollow",
        verdict="inconclusive",
        summary="The chains hold NaN.",
        findings=(finding,),
        chains=replace(agreeing.chains, sampler=None, r_hat=None, ess=None, z_limit=None),
        plots=tuple(
            replace(plot, data={key: blank(value) for key, value in plot.data.items()})
            for plot in agreeing.plots
        ),
        seed=0,
    )


@pytest.fixture
def saying(agreeing):
    """Makes a report in which every string that a user can set is `text`."""

    def build(text):
        row = Row(label=text, closed_form=1.0, mcmc=1.1, mcse=0.1, z=1.0)
        words = dict.fromkeys(("quantity", "message", "hint", "variable", "file"), text)
        return replace(
            agreeing,
            **dict.fromkeys(("title", "summary", "description", "command"), text),
            findings=tuple(
                Finding(verdict=verdict, route="statistical", rows=(row,), **words)
                for verdict in ("disagrees", "agrees", "skipped")
            ),
            chains=replace(agreeing.chains, sampler=text),
            plots=plots(text),
            settings={text: text},
            versions={text: text},
        )

    return build
