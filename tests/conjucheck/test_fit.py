"""`fit` against statsmodels, formulaic on the whole frame, SciPy and certified values."""

import gc
import json
import subprocess
import sys

import formulaic
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

import conjucheck
from conjucheck import InputError
from conjucheck.cli import main
from conjucheck.data import design, frames, regression
from conjucheck.data.sources import open_source


@pytest.fixture
def frame():
    """Sorted, so that no chunk resembles the whole."""
    rng = np.random.default_rng(0)
    x, z = np.sort(rng.uniform(1, 9, 60)), rng.normal(size=60)
    g, k = np.repeat(["b", "c", "a"], 20), np.tile([10, 2, 7], 20)
    return pd.DataFrame(
        {"y": 5 + np.sin(x) + rng.normal(0, 0.3, 60), "x": x, "z": z, "g": g, "k": k}
    )


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(frames, "batch_rows", lambda columns: 17)
    monkeypatch.setattr(design, "_CHUNK_ENTRIES", 150)


@pytest.fixture
def run(capsys):
    def run(*words):
        assert main(["fit", *map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def ols(formula, frame):
    y, X = formulaic.model_matrix(formula, frame, context={})
    return sm.OLS(np.asarray(y)[:, 0], pd.DataFrame(X).astype(float)).fit(), X.model_spec


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "formula",
    [
        "y ~ .",
        "y ~ 1",
        "y ~ 0 + x",
        "log(y) ~ g * z + C(k) + I(x**2)",
        "scale(y) ~ center(x) + standardize(z) + I(center(log(x)) ** 2)",
        "y ~ poly(scale(x), 3) + C(g, Treatment('c'))",
        "y ~ bs(x, df=5) + cr(z, df=3, constraints='center')",
        "y ~ C(k, Treatment(7)) + C(x > 5) + I(z > 0) + np.minimum(x, 3)",
    ],
)
def test_a_formula_in_chunks_matches_statsmodels_on_the_whole(formula, frame, small_chunks):
    got, (want, spec) = conjucheck.fit(frame, formula=formula), ols(formula, frame)
    assert list(got.terms) == list(spec.column_names)
    np.testing.assert_allclose(got.mean, want.params, rtol=1e-9)
    np.testing.assert_allclose(got.std_error, want.bse, rtol=1e-9)
    np.testing.assert_allclose(np.c_[got.lower, got.upper], want.conf_int(), rtol=1e-8)
    new = frame.iloc[[50, 45]]
    band = want.get_prediction(np.asarray(spec.get_model_matrix(new), float)).conf_int(obs=True)
    np.testing.assert_allclose(got.predict(new)[["lower", "upper"]], band, rtol=1e-8)


def test_the_noise_and_leave_one_out_without_a_kept_design(frame, small_chunks, monkeypatch):
    monkeypatch.setattr(regression, "_ENTRIES_KEPT", 0)
    got, (want, _) = conjucheck.fit(frame, formula="y ~ x + g"), ols("y ~ x + g", frame)
    influence = want.get_influence()
    scale = np.sqrt(influence.sigma2_not_obsi / (1 - influence.hat_matrix_diag))
    density = stats.t(want.df_resid - 1, scale=scale).logpdf(influence.resid_press)
    assert got.leave_one_out.log_density == pytest.approx(density.sum())
    assert got.leave_one_out.rms_error == pytest.approx(np.sqrt(influence.ess_press / 60))
    assert got.noise_sd == pytest.approx(want.scale**0.5)
    ends = np.sqrt(want.ssr / stats.chi2(want.df_resid).ppf([0.975, 0.025]))
    assert got.noise_interval == pytest.approx(ends)


@pytest.mark.parametrize(
    "name",
    ["body mass", "mass (kg)", "Sepal.Length", "体重", "ऊँचाई", "µ", "class", "C", "np", "a-b"],
)
def test_any_name_works_with_or_without_backticks(name, frame):
    want = ols("y ~ x + log(x)", frame)[0].params
    renamed = frame.rename(columns={"x": name})
    for typed in (name, f"`{name}`"):
        got = conjucheck.fit(renamed, formula=f"y ~ {typed} + np.log({typed})")
        assert got.terms == ("Intercept", name, f"np.log({name})")
        np.testing.assert_allclose(got.mean, want)


def test_names_are_never_code_or_markup(frame, tmp_path, capsys):
    name = "`+{1/0}<b>[red]\x1b$x$"
    frame[["y", "x"]].rename(columns={"x": name}).to_parquet(tmp_path / "d.parquet")
    page = tmp_path / "fit.html"
    assert (
        main(["fit", str(tmp_path / "d.parquet"), "--formula", "y ~ .", "--report", str(page)]) == 0
    )
    assert "`+{1/0}<b>[red]\\x1b$x$" in capsys.readouterr().out
    assert "<b>" not in page.read_text()
    assert page.read_text().count("<svg") == 2


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("y ~ xx", {}, "Unknown column 'xx'. Did you mean 'x'"),
        ("y ~ body mas", {}, "Did you mean 'body mass'"),
        ("y ~ log(zz)", {}, "Did you mean 'z'"),
        ("y ~ lg(x)", {}, "Unknown function 'lg'"),
        ("y ~ x-z", {}, "Write `x-z`"),
        ("x + z", {}, "target ~ terms"),
        ("y + z ~ x", {}, "one target"),
        ("y ~ x | z", {}, "no |"),
        ("y ~ (x", {}, "Cannot use the formula"),
        ("y ~ 0", {}, "no terms"),
        ("g ~ x", {}, "'b' is not a"),
        ("y ~ log(g)", {}, r"Cannot evaluate log\(g\)"),
        ("y ~ log(k - 2)", {}, r"log\(k - 2\) is -inf at the data, row 1 "),
        ("y ~ center(log(k - 3))", {}, "is nan at the data, row 1 "),
        ("log(k - 3) ~ x", {}, "is nan at the data, row 1 "),
        ("y ~ I(x - x.mean())", {}, "depends on other rows"),
        ("y ~ lag(x)", {}, "depends on other rows"),
        ("y ~ C(g, levels=['a', 'b'])", {}, "level 'c'"),
        ("y ~ z + x + I(2 * x)", {}, r"terms x, I\(2 \* x\) are collinear. Leave out I\(2"),
        ("y ~ C(x):C(z)", {}, "at most 1,000 terms"),
        ("y ~ poly(x, 5000)", {}, "at most 1,000 terms"),
        ("y ~ C(x) + z", {}, "60 rows cannot determine 61 terms"),
        ("y ~ x", {"basis": "polynomial:99999"}, "at most 1,000 terms"),
        ("y ~ x", {"basis": "gausian:3"}, "Did you mean 'gaussian'"),
        ("y ~ x", {"basis": "polynomial"}, "such as polynomial:3"),
        ("y ~ g", {"basis": "polynomial:2"}, "has none"),
        ("y ~ x", {"prior_precision": "-1"}, "prior precision must be a number above 0"),
    ],
)
def test_bad_input_names_its_cause(formula, options, message, frame):
    frame["body mass"] = frame["x-z"] = frame.x
    with pytest.raises(InputError, match=message):
        conjucheck.fit(frame, formula=formula, **options)


@pytest.mark.parametrize("kind", ["gaussian", "sigmoid"])
def test_prml_s_model_on_a_basis(kind, frame, small_chunks):
    options = {"basis": f"{kind}:4", "prior_precision": 0.5, "noise_precision": 9}
    got, x, t = conjucheck.fit(frame, formula="y ~ x", **options), frame.x.values, frame.y.values
    u = (x[:, None] - np.linspace(x.min(), x.max(), 4)) / (np.ptp(x) / 3)
    Phi = np.c_[
        np.ones(60), np.exp(-(u**2) / 2) if kind == "gaussian" else stats.logistic.cdf(2 * u)
    ]
    S = np.linalg.inv(0.5 * np.eye(5) + 9 * Phi.T @ Phi)
    np.testing.assert_allclose(got.mean, 9 * S @ Phi.T @ t)
    np.testing.assert_allclose(got.predict(frame[:1]).sd, np.sqrt(1 / 9 + Phi[0] @ S @ Phi[0]))
    marginal = stats.multivariate_normal(cov=np.eye(60) / 9 + Phi @ Phi.T / 0.5)
    assert got.log_evidence == pytest.approx(marginal.logpdf(t))


def test_one_precision_without_the_other(frame):
    flat = conjucheck.fit(frame, formula="y ~ x", noise_precision=4)
    assert (flat.prior, flat.log_evidence, flat.converged) == ("flat", None, None)
    np.testing.assert_allclose(flat.mean, ols("y ~ x", frame)[0].params)
    best = conjucheck.fit(frame, formula="y ~ x", prior_precision=2)
    assert (best.prior_precision, best.converged) == (2, True)
    for step in (0.99, 1.01):
        beta = best.noise_precision * step
        near = conjucheck.fit(frame, formula="y ~ x", prior_precision=2, noise_precision=beta)
        assert near.log_evidence < best.log_evidence
    exact = conjucheck.fit(frame.assign(y=2 * frame.x), formula="y ~ x", prior_precision="evidence")
    assert exact.converged is False
    assert "did not converge" in exact.description


@pytest.mark.filterwarnings("error")
def test_predictions_stay_aligned(frame, tmp_path, run):
    formula = "y ~ log(x) + g + C(k)"
    new = pd.DataFrame(
        {"x": [2, None, 2, 2, -1, 3], "g": list("aaqaab"), "k": [2, 2, 2, 3, 2, 7]}, list("uvwxyu")
    )
    got = conjucheck.fit(frame, formula=formula).predict(new)
    want, spec = ols(formula, frame)
    assert list(got.index) == list("uvwxyu")
    np.testing.assert_allclose(
        got["mean"].iloc[[0, 5]], want.predict(np.asarray(spec.get_model_matrix(new.iloc[[0, 5]])))
    )
    for note, word in zip(got.note[1:5], ["missing", "'q'", "3", "log(x)"], strict=True):
        assert word in note
    frame.to_csv(tmp_path / "d.csv")
    new.to_csv(tmp_path / "new.csv", index=False)
    new.to_parquet(tmp_path / "new.parquet")
    for name in ("new.csv", "new.parquet"):
        shown = run(tmp_path / "d.csv", "--formula", formula, "--predict", tmp_path / name)
        np.testing.assert_allclose(np.array(shown["predictions"]["sd"], float), got.sd)


def test_a_row_beyond_a_spline_is_named(frame):
    with pytest.raises(InputError, match=r"row 2 .*extrapolation"):
        conjucheck.fit(frame, formula="y ~ bs(x, df=4)").predict({"x": [3, 4, 99, 5, 99]})


def test_what_does_not_exist_is_said(frame, tmp_path, run):
    frame.loc[30, "g"], frame.loc[3, "x"] = "lone", None
    fitted = conjucheck.fit(frame, formula="y ~ x + g")
    assert (fitted.rows, fitted.dropped, fitted.leave_one_out) == (59, 1, None)
    assert "without row 30" in fitted.notes["leave_one_out"]
    assert conjucheck.fit(frame, formula="y ~ . - x").dropped == 0
    (tmp_path / "d.csv").write_text("x,y\n1,1\n2,3\n3,4\n")
    few = run(tmp_path / "d.csv", "--formula", "y ~ x")
    assert (few["sd"], few["leave_one_out"]) == ([None, None], None)
    through = run(tmp_path / "d.csv", "--formula", "y ~ x", "--basis", "polynomial:2")
    assert (through["exact_fit"], through["std_error"]) == (True, [None] * 3)
    assert through["mean"] == pytest.approx([-2, 3.5, -0.5])
    exact = conjucheck.fit({"x": [1, 2, 3, 4], "y": [0.3, 0.5, 0.7, 0.9]}, formula="y ~ x")
    assert "An exact fit" in str(exact)
    assert exact.predict({"x": [5]})["mean"][0] == pytest.approx(1.1)


def test_the_grid_reaches_as_far_as_the_formula_allows(frame):
    def grid(formula):
        return regression.regress(open_source(frame), formula=formula).grid(5)

    name, x, Phi, x_data = grid("y ~ x")
    assert (name, x[0]) == ("x", pytest.approx(x_data.min() - np.ptp(x_data) / 10))
    np.testing.assert_array_equal(Phi, np.c_[np.ones(5), x])
    assert grid("y ~ bs(x, df=4)")[1][0] == x_data.min()
    assert grid("y ~ x + z") is grid("y ~ g") is grid("y ~ C(k)") is None


def test_no_chunk_waits_for_the_garbage_collector(frame, small_chunks):
    chunks = design.Design(open_source(frame), "y ~ log(x) + g").chunks()
    gc.disable()  # the command all but does
    try:
        next(chunks)
        before = sum(isinstance(item, pd.DataFrame) for item in gc.get_objects(0))
        next(chunks), next(chunks)
        assert sum(isinstance(item, pd.DataFrame) for item in gc.get_objects(0)) <= before + 1
    finally:
        gc.enable()


def test_no_sampler_is_loaded():
    code = (
        "import sys, conjucheck; conjucheck.fit({'y': [1, 2, 4]}, formula='y ~ 1');"
        "assert not {'pymc', 'arviz', 'pytensor', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_nist_s_certified_values_to_13_digits(shared_data, run):
    for name, case in json.loads((shared_data / "nist/certified.json").read_text()).items():
        words = ["--formula", "y ~ ." if case["intercept"] else "y ~ 0 + ."]
        words += ["--basis", f"polynomial:{case['degree']}"] if case.get("degree") else []
        got = run(shared_data / f"nist/{name}.csv", *words)
        assert got["exact_fit"] == (name in ("Wampler1", "Wampler2"))
        for ours, theirs in (("mean", "coefficients"), ("std_error", "standard_errors")):
            np.testing.assert_allclose(
                got[ours], np.array(case[theirs], float), 1e-13, err_msg=name
            )


def test_prml_s_table_1_1(shared_data, run):
    table = json.loads((shared_data / "prml/table_1_1.json").read_text())
    for order, printed in table["table_1_1"].items():
        words = "--formula", "t ~ x", "--basis", f"polynomial:{order}"
        mean = run(shared_data / "prml/curvefitting.csv", *words)["mean"]
        exact = table["recomputed_mpmath"]["x_as_printed"][order]
        np.testing.assert_allclose(mean, np.array(exact, float), rtol=1e-11)
        assert order == "9" or [f"{w:.2f}" for w in mean] == printed


@pytest.mark.parametrize(
    ("name", "formula", "reading"),
    [
        ("Advertising.csv", "Sales ~ .", {"index_col": 0}),
        ("Auto.csv", "mpg ~ horsepower + weight + C(origin)", {"na_values": "?"}),
        ("Howell1.csv", "height ~ weight * male + age", {"sep": ";"}),
        ("penguins.csv", "body_mass_g ~ .", {}),
        ("golf.txt", "y ~ x + n", {"sep": r"\s+", "skiprows": 2}),
    ],
)
def test_published_files_as_they_are(name, formula, reading, shared_data, run):
    got = run(shared_data / "real" / name, "--formula", formula)
    want, _ = ols(formula, pd.read_csv(shared_data / "real" / name, **reading))
    assert got["rows"] == want.nobs
    np.testing.assert_allclose([got["mean"], got["std_error"]], [want.params, want.bse], rtol=1e-9)


def test_a_power_that_would_do_nothing_is_refused():
    data = {"x": np.arange(9.0), "z": np.arange(9.0) ** 3, "y": np.sin(np.arange(9.0))}
    with pytest.raises(conjucheck.InputError, match=r"Write I\(x\*\*2\)"):
        conjucheck.fit(data, formula="y ~ x + x^2")
    assert len(conjucheck.fit(data, formula="y ~ (x + z)**2 + I((x + 1)**2)").terms) == 5
