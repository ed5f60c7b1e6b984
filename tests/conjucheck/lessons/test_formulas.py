"""The formulas of the course, read from the lessons' own files."""

import re

import numpy as np
import pytest
from scipy import stats

import conjucheck
from analytic import Gaussian, basis, cross_validation, regression
from conjucheck.lessons.lesson import FAMILIES, LESSONS, TEXTS

# What `conjucheck check` must judge in each lesson, and not merely pass over.
JUDGED = {
    "least-squares": {"E_D", "E_D_gradient", "identity", "w_ML", "log_likelihood"},
    "overfitting": {"identity"},
    "gaussians": {"Sigma", "mean_x", "mean_y", "cov_y"},
    "sequential": {"S_N", "m_N", "identity", "S_next", "m_next"},
    "predictive": {"S_N", "m_N", "predictive_mean", "sigma2_N"},
    "kernel": {"m_N", "predictive_mean"},
    "evidence": {"log_evidence", "gamma"},
    "unknown-noise": {"S_N", "m_N", "a_N", "b_N", "predictive_mean", "predictive_scale2"},
}
# Outside the note reader's scope. The tests further down evaluate them.
OTHERS = {"coin", "no-conjugacy", "monte-carlo-error"}


def path(name):
    return TEXTS / f"{LESSONS[name].stem}.md"


def test_every_lesson_is_covered():
    assert {*JUDGED, *OTHERS, FAMILIES.name} == set(LESSONS)


@pytest.mark.parametrize("name", JUDGED)
def test_the_results_are_judged_and_agree(name):
    report = conjucheck.check(path(name))
    assert report.verdict == "agrees", report
    assert JUDGED[name] <= {f.quantity for f in report.findings if f.verdict == "agrees"}


@pytest.mark.parametrize("name", sorted(OTHERS))
def test_the_reader_objects_to_nothing_in_the_others(name):
    findings = conjucheck.check(path(name)).findings
    assert [f.message for f in findings if f.formula and f.verdict != "skipped"] == []


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("overfitting", r"(\lambda I + \Phi^\top \Phi)", r"(\lambda I - \Phi^\top \Phi)"),
        ("overfitting", r"t) + \lambda w$$", r"t) + 2 \lambda w$$"),
        ("least-squares", r"\Phi^\top \Phi w_\mathrm{ML} =", r"2 \Phi^\top \Phi w_\mathrm{ML} ="),
        ("evidence", r"+ \frac{1}{2} \ln |", r"- \frac{1}{2} \ln |"),
        ("unknown-noise", r"(1 + \phi^\top S_N \phi)", r"(\phi^\top S_N \phi)"),
    ],
)
def test_a_slip_in_a_lesson_would_be_caught(name, right, wrong, tmp_path):
    (note := tmp_path / "note.md").write_bytes(
        path(name).read_bytes().replace(right.encode(), wrong.encode())
    )
    assert conjucheck.check(note).verdict == "disagrees"


TO_PYTHON = (
    (r"\\left|\\right", ""),
    (r"\\overline\{(\w)\}", r"mean(\1)"),
    (r"\\overline\{([^{}]*)\}", r"mean(\1)"),
    (r"\\sqrt\{([^{}]*)\}", r"sqrt(\1)"),
    (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1) / (\2))"),
    (r"\\cdot", "*"),
    (r"\\ln", "* log"),
    (r"\\nu", "nu"),
    (r"\^", "**"),
    (r"\\phi\(x\)\*\*\\top", "@ phi_x @"),
    (r"\\phi\(x_n\)", "@ phi_n"),
    (r"\\beta @", "beta *"),
)


def in_python(latex):
    for pattern, replacement in TO_PYTHON:
        latex = re.sub(pattern, replacement, latex)
    return latex


def right_side(name, left):
    (latex,) = re.findall(rf"\$\${re.escape(left)} = ([^$]+)\$\$", LESSONS[name].body)
    return in_python(latex)


def value(name, left, **letters):
    functions = {"sqrt": np.sqrt, "log": np.log, "mean": np.mean}
    return eval(right_side(name, left), functions, letters)


def test_the_coin_as_a_derivation_in_python(tmp_path):
    quantities = {
        "a_N": r"a_\mathrm{new}",
        "b_N": r"b_\mathrm{new}",
        "mean_N": r"\overline{\theta}",
    }
    (file := tmp_path / "coin.py").write_text(
        "".join(
            f"def {quantity}(a_0, b_0, y, n):\n"
            "    a, b, h, N = a_0, b_0, y.sum(), n.sum()\n"
            f"    return {right_side('coin', left)}\n"
            for quantity, left in quantities.items()
        )
    )
    report = conjucheck.check(file, family="beta-binomial")
    assert {f.quantity: f.verdict for f in report.findings} == dict.fromkeys(quantities, "agrees")


def test_bias_and_variance():
    y, f = np.random.default_rng(0).gamma(2, size=7), 0.3
    total = value("overfitting", r"\overline{(y - f)^2}", y=y, f=f)
    assert total == pytest.approx(np.mean((y - f) ** 2))


def test_the_kernel_and_the_left_out_residual():
    x, t = np.random.default_rng(0).normal(size=(2, 6))
    Phi = basis.polynomial(x, degree=2)
    given = {"prior": Gaussian.isotropic(size=3, precision=0.7), "noise_precision": 3.0}
    posterior = regression.posterior(Phi, t, **given)
    letters = {"beta": 3.0, "S_N": posterior.covariance, "phi_x": Phi, "phi_n": Phi.T}
    k = value("kernel", "k(x, x_n)", **letters)
    assert k == pytest.approx(regression.equivalent_kernel(Phi, Phi, posterior, noise_precision=3))
    residual = value("evidence", "r_{-n}", r_n=t - Phi @ posterior.mean, h_n=np.diag(k))
    assert residual == pytest.approx(t - cross_validation.leave_one_out(Phi, t, **given).mean)


def test_the_charge_and_the_pull_of_student_t_noise():
    r, nu, step = np.array([-4.0, 0.3, 9.0]), 3.5, 1e-5
    logpdf = stats.t(nu).logpdf
    assert value("no-conjugacy", "c", r=r, nu=nu) == pytest.approx(logpdf(0) - logpdf(r))
    slope = (logpdf(r - step) - logpdf(r + step)) / (2 * step)
    assert value("no-conjugacy", "g", r=r, nu=nu) == pytest.approx(slope)


def test_the_monte_carlo_error():
    # The number of heads in K flips has a known sd, and so has their share.
    K, p = 50, 0.3
    letters, error = {"K": K, "s": stats.bernoulli(p).std()}, stats.binom(K, p).std() / K
    assert value("monte-carlo-error", "e", **letters) == pytest.approx(error)
    assert value("monte-carlo-error", "z", d=2.5 * error, **letters) == pytest.approx(2.5)
