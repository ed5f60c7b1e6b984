"""`check` on files of formulas, written as users write them."""

import shlex
import subprocess
import sys
from textwrap import dedent

import pytest

import conjucheck
from conjucheck import templates
from conjucheck.cli import main
from tests.conjucheck.problems import failing, hints

HEADER = "import numpy as np\nfrom numpy.linalg import inv\nimport scipy.linalg as sl\n"


@pytest.fixture
def checked(tmp_path):
    def run(source, **options):
        (tmp_path / "mine.py").write_text(HEADER + dedent(source))
        return conjucheck.check(tmp_path / "mine.py", **options)

    return run


RIGHT = {
    "explicit inverse": """
        def S_N(S_0, beta, Phi): return inv(inv(S_0) + beta * Phi.T @ Phi)
        def m_N(S_N, S_0, m_0, beta, Phi, t): return S_N @ (inv(S_0) @ m_0 + beta * Phi.T @ t)
        def w_ML(Phi, t): return inv(Phi.T @ Phi) @ Phi.T @ t
        def beta_ML(Phi, t, w_ML): return 1 / np.mean((t - Phi @ w_ML) ** 2)
    """,
    "Woodbury": """
        def gain(S_0, Phi, beta):
            return S_0 @ Phi.T @ inv(np.eye(len(Phi)) / beta + Phi @ S_0 @ Phi.T)
        def S_N(S_0, beta, Phi): return S_0 - gain(S_0, Phi, beta) @ Phi @ S_0
        def m_N(S_0, m_0, beta, Phi, t): return m_0 + gain(S_0, Phi, beta) @ (t - Phi @ m_0)
        def log_evidence(S_0, m_0, beta, Phi, t, N):
            C, r = np.eye(N) / beta + Phi @ S_0 @ Phi.T, t - Phi @ m_0
            return -(N * np.log(2 * np.pi) + np.log(np.linalg.det(C)) + r @ inv(C) @ r) / 2
    """,
    "SVD": """
        def S_N(alpha, beta, Phi, M):
            _, s, Vt = np.linalg.svd(Phi)
            return Vt.T / (alpha + beta * np.pad(s, (0, M - len(s))) ** 2) @ Vt
        def m_N(alpha, beta, Phi, t):
            U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
            return Vt.T @ (s / (s**2 + alpha / beta) * (U.T @ t))
    """,
    "Cholesky": """
        def m_N(S_N_inv, S_0, m_0, beta, Phi, t):
            return sl.cho_solve(sl.cho_factor(S_N_inv), sl.solve(S_0, m_0) + beta * t @ Phi)
        def sigma2_N(phi, S_N_inv, beta):
            return 1 / beta + np.sum(sl.solve_triangular(sl.cholesky(S_N_inv), phi, trans=1) ** 2)
    """,
    "point by point, in place": """
        def _filter(m, S, beta, Phi, t):
            for row, target in zip(Phi, t):
                k = S @ row / (1 / beta + row @ S @ row)
                m += k * (target - row @ m)
                S -= np.outer(k, row @ S)
            return m, S
        def m_N(m_0, S_0, beta, Phi, t): return _filter(m_0, S_0, beta, Phi, t)[0]
        def S_N(m_0, S_0, beta, Phi, t): return _filter(m_0, S_0, beta, Phi, t)[1]
    """,
    "matrices and columns": """
        def w_ML(Phi, t): return np.matrix(Phi.T @ Phi).I * np.matrix(Phi).T * np.matrix(t).T
        def sigma2_N(phi, S_N, beta): return 1 / beta + phi[None] @ S_N @ phi[:, None]
        def predictive_mean(m_N, phi, *, verbose=False): return (m_N.T @ phi)[0, 0]
    """,
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("form", RIGHT)
def test_right_derivations_agree(checked, form, seed):
    report = checked(RIGHT[form], seed=seed)
    assert report.verdict == "agrees", report


@pytest.mark.parametrize(
    ("source", "quantity", "words"),
    [
        (
            "def S_N(beta, Phi, M): return inv(np.eye(M) + beta * Phi.T @ Phi)",
            "S_N",
            "written as I",
        ),
        (
            "def S_N(alpha, beta, Phi, M): return inv(np.eye(M) / alpha + beta * Phi.T @ Phi)",
            "S_N",
            "I / alpha for alpha I",
        ),
        ("def S_N(S_0, beta, Phi): return inv(inv(S_0) + beta * Phi @ Phi.T)", "S_N", "Phi Phi^T"),
        ("def w_ML(Phi, t): return inv(Phi.T @ Phi) @ Phi.T", "w_ML", "t is missing"),
        (
            "def m_N(alpha, beta, Phi, t, M):\n"
            "    return beta * inv(alpha * np.eye(M) + Phi.T @ Phi) @ Phi.T @ t",
            "m_N",
            "beta is dropped",
        ),
        ("def S_N(S_N_inv, beta): return beta * inv(S_N_inv)", "S_N", ", which is beta"),
        ("def S_N(S_N_inv): return 3 * inv(S_N_inv)", "S_N", "3 times too large"),
        ("def S_N(S_N_inv, M): return inv(S_N_inv + 1e-5 * np.eye(M))", "S_N", "jitter"),
        ("def m_N(Phi, t, m_0): return np.linalg.lstsq(Phi, t)[0]", "m_N", "w_ML stands for m_N"),
        ("def predictive_mean(m_N, phi, N): return m_N @ phi + 1 / N", "predictive_mean", "1 / N"),
    ],
)
def test_a_slip_is_named_or_described(checked, source, quantity, words):
    report = checked(source)
    assert failing(report) == {quantity}
    assert words in hints(report)


def test_an_unknown_slip_gets_no_name(checked):
    report = checked("def m_N(S_N, m_0, Phi, t): return np.sin(m_0) + S_N @ Phi.T @ t")
    assert (failing(report), hints(report).strip()) == ({"m_N"}, "")


def test_only_the_wrong_line_is_blamed_and_its_replay_repeats_it(checked, capsys):
    report = checked(
        RIGHT["explicit inverse"].replace("+ beta * Phi.T @ Phi", "+ Phi.T @ Phi"), seed=7
    )
    (wrong,) = (f for f in report.findings if f.verdict != "agrees")
    assert (wrong.quantity, wrong.line, report.blame) == ("S_N", 5, "formula")
    assert wrong.counterexample.problem == "N = 3, M = 2"
    assert main([*shlex.split(wrong.counterexample.replay)[1:], "--json"]) == 1
    assert repr(wrong.counterexample.observed[0][0]) in capsys.readouterr().out


NO_PRIOR_TERM = "def m_N(S_N, beta, Phi, t): return beta * S_N @ Phi.T @ t\n"
DIAGONAL = "def S_N_inv(S_0, beta, Phi): return np.diag(1 / np.diag(S_0)) + beta * Phi.T @ Phi\n"
WITH_ALPHA = "def S_N(alpha, beta, Phi, M): return inv(alpha * np.eye(M) + beta * Phi.T @ Phi)\n"


@pytest.mark.parametrize(
    ("source", "prior", "verdict"),
    [
        (NO_PRIOR_TERM, None, "inconclusive"),
        (NO_PRIOR_TERM, "general", "disagrees"),
        (NO_PRIOR_TERM + "PRIOR = 'zero mean'", None, "agrees"),
        (NO_PRIOR_TERM + WITH_ALPHA, None, "agrees"),
        (NO_PRIOR_TERM.replace("(S_N,", "(m_0, S_N,"), None, "disagrees"),
        (NO_PRIOR_TERM.replace("(S_N,", "(m_0, S_N,"), "isotropic", "disagrees"),
        (DIAGONAL + WITH_ALPHA, None, "inconclusive"),
        (DIAGONAL + WITH_ALPHA, "isotropic", "agrees"),
        (WITH_ALPHA.replace("alpha * ", ""), None, "disagrees"),
    ],
)
def test_the_prior_in_force(checked, source, prior, verdict):
    report = checked(source, prior=prior)
    assert report.verdict == verdict
    assert report.settings["prior"] in report.description


@pytest.mark.parametrize(
    ("source", "verdict", "line"),
    [
        (
            "def S_N(S_N_inv): return inv(S_N_inv)\ndef S_N_inv(S_N): return inv(S_N)",
            "inconclusive",
            4,
        ),
        ("def m_N(m_N): return m_N", "inconclusive", 4),
        (WITH_ALPHA + "def m_n(S_N): return 0", "inconclusive", 5),
        (WITH_ALPHA + "def posterior_mean(S_N): return 0", "inconclusive", 5),
        (WITH_ALPHA + "def compute_m_N(S_N): return 0", "inconclusive", 5),
        (WITH_ALPHA + "class Fit:\n    def m_N(self): return 0", "inconclusive", 6),
        ("def S_N(): return 0\n" + WITH_ALPHA, "inconclusive", 4),
        ("def S_N(Phi):\n    x = 1\n    return undefined", "disagrees", 6),
        ("def S_N(Phi):\n    raise SystemExit(0)", "disagrees", 5),
        ("def S_N(Phi): pass", "disagrees", 4),
        ("def S_N(M): return np.full((M, M), np.nan)", "disagrees", 4),
        (WITH_ALPHA + "1 / 0", "inconclusive", 5),
    ],
)
def test_what_must_not_agree(checked, source, verdict, line):
    report = checked(source)
    assert report.verdict == verdict
    assert next(f for f in report.findings if f.verdict == verdict).line == line


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def S_N(Phi, S0): ...", r"mine.py:4: in S_N: .*Did you mean 'S_0'"),
        ("def w_ML(X, y): ...", "Did you mean 'Phi'"),
        ("x = 1", "nothing to check"),
        ("def sigma2N(beta): ...", "(?s)nothing to check.*Did you mean 'sigma2_N'"),
        ("def S_N(:", "mine.py:4: not valid Python"),
        (WITH_ALPHA + "PRIOR = 'general'", "takes alpha"),
        (WITH_ALPHA + "PRIOR = 'flat'", "Unknown prior 'flat'"),
    ],
)
def test_bad_files(checked, source, message):
    with pytest.raises(conjucheck.InputError, match=message):
        checked(source)


def test_an_edited_neighbour_is_read_again(checked, tmp_path):
    for factor, verdict in (("1", "agrees"), ("2", "disagrees")):
        (tmp_path / "neighbour.py").write_text(
            f"def predictive_mean(m_N, phi): return {factor} * m_N @ phi"
        )
        assert checked("from neighbour import predictive_mean").verdict == verdict
    assert not list(tmp_path.glob("__pycache__"))


def test_mcmc_is_a_second_witness(checked):
    source = RIGHT["explicit inverse"].replace("+ beta * Phi.T @ Phi", "+ Phi.T @ Phi")
    report = checked(source, mcmc=True, only=["S_N", "m_N"], resolution=0.2)
    assert failing(report, "formula") == failing(report, "statistical") == {"S_N"}
    assert report.blame == "formula"


@pytest.mark.parametrize("name", [n for n in templates.NAMES if n not in ("model", "gibbs")])
def test_the_starter_files_agree(name, tmp_path):
    (tmp_path / "starter.py").write_text(templates.template(name))
    report = conjucheck.check(tmp_path / "starter.py")
    assert {finding.verdict for finding in report.findings} == {"agrees"}, report


def test_a_formula_file_loads_no_pymc(tmp_path):
    (tmp_path / "mine.py").write_text(templates.template("derivation") + "print('noise')")
    code = (
        "import sys, conjucheck.cli as c; status = c.main(['check', 'mine.py', '--json']);"
        "sys.exit(status or any(m in sys.modules for m in ('pymc', 'arviz_stats', 'scipy.stats')))"
    )
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stdout[0]) == (0, "{")
