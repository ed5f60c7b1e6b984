"""The numbers of a report's table: closed form, ArviZ's summary of the draws, and gradients."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from conjucheck.arrays import Array
from conjucheck.checks.budget import Test
from conjucheck.checks.gradients import Fit
from conjucheck.checks.subjects import Subject, is_normal
from conjucheck.claims.draws import Draws
from conjucheck.claims.laws import Normal
from conjucheck.results import Row, finite

_MOST_MATRIX_ROWS = 30  # a larger covariance shows its diagonal


def _labels(subject: Subject, symbol: str, statistic: str) -> list[str]:
    """m_N[0] where the quantity has a symbol, and mean(w[0]) where it has none."""
    if symbol != subject.name:
        return subject.labels(symbol)
    return [f"{statistic}({label})" for label in subject.labels(symbol)]


def _entry_label(subject: Subject, i: int, j: int) -> str:
    symbol, names = subject.spread_name, subject.coordinates
    pair = f"[{names[i]},{names[j]}]" if names else f"[{i},{j}]"
    return f"{symbol}{pair}" if symbol != subject.name else f"cov({symbol}){pair}"


def _spread_labels(subject: Subject) -> list[str]:
    law = subject.entry.law
    if isinstance(law, Normal):
        return [_entry_label(subject, i, i) for i in range(law.dimension)]
    return _labels(subject, subject.spread_name, "var" if is_normal(law) else "sd")


def from_gradients(subject: Subject, fit: Fit) -> Iterator[tuple[str, Row]]:
    """Each row with the name of its quantity."""
    claim = fit.claim
    for i, label in enumerate(_labels(subject, subject.mean_name, "mean")):
        row = Row(label=label, closed_form=finite(claim.mean[i]), gradient=finite(fit.mean[i]))
        yield subject.mean_name, row
    matrix = isinstance(subject.entry.law, Normal) and claim.size <= _MOST_MATRIX_ROWS
    for i, label in enumerate(_spread_labels(subject)):
        for j in range(i, claim.size if matrix else i + 1):
            row = Row(
                label=label if i == j else _entry_label(subject, i, j),
                closed_form=finite(claim.covariance[i, j]),
                gradient=finite(fit.covariance[i, j]),
            )
            yield subject.spread_name, row


def from_draws(
    subject: Subject, tests: Sequence[Test], draws: Draws, fit: Fit | None
) -> dict[int, Row]:
    """The row of each test that has one, by its place in `tests`."""
    law = subject.entry.law
    summary = _Summary(subject, draws) if law is not None and law.margins is not None else None
    gradient = {row.label: row.gradient for _, row in from_gradients(subject, fit)} if fit else {}
    rows = {}
    for place, test in enumerate(tests):
        if summary and test.raw and test.detail != "central half":
            row = summary.row(test)
        elif test.rejected or (summary is None and test.kind in ("mean", "variance")):
            row = _score_row(test)
        else:
            continue
        # More draws below the claimed quantile means that their own quantile is lower.
        z = -test.z if test.detail.endswith("%") else test.z
        rows[place] = replace(
            row, z=finite(z), rejected=test.rejected, gradient=gradient.get(row.label)
        )
    return rows


def _score_row(test: Test) -> Row:
    """A test that has no counterpart in the variable's own units."""
    name = test.subject.name
    own = test.raw and test.kind == "shape"  # the same event, in the variable or in its score
    score = f"{name if own else f'z({name})'}{list(test.index)}".replace(" ", "")
    label, expected, variance = {
        "mean": (f"mean {score}", 0.0, 1.0),
        "variance": (f"var {score}", 1.0, 2.0),
        "cross": (f"cov {score}", 0.0, 1.0),
        "radius": (f"mean z({name})^2", 1.0, None),
        "dependence": (f"{score} vs {test.detail}", 0.0, 1.0),
        "shape": (f"{test.detail} {score}", 0.5, 0.25),
    }[test.kind]
    if test.detail == "support":
        label, expected, variance = f"impossible draws of {name}", 0.0, None
    return Row(
        label=label,
        closed_form=expected,
        mcmc=finite(expected + test.error),
        mcse=finite(np.sqrt(variance / test.ess)) if variance else None,
    )


class _Summary:
    """ArviZ's mean, sd, quantiles and their Monte Carlo errors, in the variable's own units."""

    def __init__(self, subject: Subject, draws: Draws) -> None:
        from arviz_stats.base import array_stats

        from conjucheck.checks import summaries
        from conjucheck.checks.statistical import TAILS, coordinates

        self.subject, law = subject, subject.entry.law
        assert law is not None
        assert law.margins is not None
        frozen, each = law.margins.frozen, law.margins.each
        x = coordinates(draws.values[subject.name])
        flat = x.reshape(len(x), -1)
        mean = array_stats.mean(flat, axis=1, round_to="none")
        sd = array_stats.std(flat, axis=1, round_to="none")
        self.centred = flat - mean[:, None]
        scale = flat.std(axis=1)
        sd_error = scale * summaries.mcse(x, method="sd")
        self.columns: dict[str, tuple[list[str], Array, Array, Array]] = {
            "mean": (
                _labels(subject, subject.mean_name, "mean"),
                each(frozen.mean()),
                mean,
                scale * summaries.mcse(x, method="mean"),
            ),
            "variance": (_spread_labels(subject), each(frozen.var()), sd**2, 2 * sd * sd_error)
            if is_normal(law)
            else (_spread_labels(subject), each(frozen.std()), sd, sd_error),
        }
        for p, quantiles in zip(TAILS, np.quantile(flat, TAILS, axis=1), strict=True):
            self.columns[f"{p:.0%}"] = (
                _labels(subject, subject.name, f"q{100 * p:.0f}"),
                each(frozen.ppf(p)),
                quantiles,
                scale * summaries.mcse(x, method="quantile", prob=p),
            )

    def row(self, test: Test) -> Row:
        if test.kind == "cross":
            (i, j), law = test.index, self.subject.entry.law
            assert isinstance(law, Normal)
            products = self.centred[i] * self.centred[j]
            label, closed = _entry_label(self.subject, i, j), law.gaussian.covariance[i, j]
            mcmc, mcse = products.mean(), products.std() / np.sqrt(test.ess)
        else:
            names, *columns = self.columns[test.detail or test.kind]
            label = names[test.index[0]]
            closed, mcmc, mcse = (column[test.index[0]] for column in columns)
        return Row(label=label, closed_form=finite(closed), mcmc=finite(mcmc), mcse=finite(mcse))
