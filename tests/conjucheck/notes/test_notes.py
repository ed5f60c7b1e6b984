"""Notes of our own, in each notation, right and with each kind of slip."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conjucheck
from conjucheck.cli import main

BISHOP = r"""# Bayesian linear regression
$\newcommand{\vect}[1]{\boldsymbol{#1}} \def\tp{^\mathsf{T}}$ We set $\phi_0(x) = 1$.
$$p(\mathbf{t} | \vect w, \beta) = \prod_{n=1}^N \mathcal{N}(t_n | \vect w\tp \vect\phi(x_n), \beta^{-1})$$
$$E_D({\bf w}) = \frac 1 2 \sum_{n=1}^{N} \{ t_n - {\bf w}^{T} \phi(x_n) \}^2 \qquad{(3.12)}$$
$$\ln p(\mathbf t|\mathbf w, \beta) = {N \over 2} \ln \beta - \frac{N}{2} \ln (2\pi) - \beta E_D(\mathbf w)$$
$$\nabla \ln p(\mathbf t|\mathbf w, \beta) = \beta \sum_{n=1}^N (t_n - \mathbf w^T \phi(x_n)) \phi(x_n)^T$$
$$\mathbf{w}_{\mathrm{ML}} = (\Phi^T\Phi)^{-1} \Phi^T \mathbf{t} \tag{3.15}$$
$$\frac{1}{\beta_{ML}} = \frac1N \sum_{n=1}^N \{t_n - w_{ML}^T \phi(x_n)\}^2 \text{(3.21)}$$
The prior is \(p(\bm w) = \mathscr{N}(\bm w \mid \bm m_0, \bm S_0)\), and so
\begin{align}
S^{-1}_N &= S_0^{-1} + \beta \Phi^\top \Phi \\
m_N &= S_N \left( S_0^{-1} m_0 + \beta \Phi^\intercal \vec t \right) \\
 &= m_0 + S_0 \Phi^T (\beta^{-1} I + \Phi S_0 \Phi^T)^{-1} (\vec t – \Phi m_0)
\end{align}
$$\sigma_N^2(x) = \frac{1}{\beta} + \phi(x)^T S_N \phi(x)$$
Now let the prior be narrower.
$$m_N = \beta S_N \Phi^T \textbf{t}$$
$$S\_N^{-1} = \alpha I + \beta \sum_{n=1}^N \phi(x_n) \phi(x_n)^T$$
$$E(w) = \beta E_D(w) + \frac{\alpha}{2} w^T w, \quad A = \nabla\nabla E(w)$$
$$\ln p(t | \alpha, \beta) = \frac M2 \ln\alpha + \frac N2 \ln\beta - E(m_N) - \frac12 \ln |A| - \frac N2 \ln 2\pi$$
"""
MURPHY = r"""The model is $y \mid w \sim N(Xw, \sigma^2 I_N)$ with $w \sim N(w_0, V_0)$.
\begin{eqnarray}
p(w | X, y, \sigma^2) &=& \mathbb{N}(w | w_N, V_N) \\
w_N &=& V_N V_0^{-1} w_0 + \frac{1}{\sigma^2} V_N X^Ty \\
V_N^{-1} &=& V_0^{-1} + \frac{1}{\sigma^2} X^TX \\
V_N &=& \sigma^2 (\sigma^2 V_0^{-1} + X^T X)^{-1}
\end{eqnarray}
\[ p(y | x, \mathcal D) = N(y | w_N^T x, \sigma^2 + x^T V_N x) \]
\\( \hat w_{ridge} = (\lambda I_D + X^T X)^{-1} X^T y \\)
"""
RASMUSSEN = r"""With noise $\varepsilon \sim \mathcal N(0, \sigma_n^2)$ and $\mathbf w \sim \mathcal N(\mathbf 0, \Sigma_p)$:
\begin{equation}
p(\mathbf w | X, \mathbf y) \sim \mathcal N(\bar{\mathbf w} = \frac{1}{\sigma_n^2} A^{-1} X \mathbf y, A^{-1})
\end{equation}
where $A = \sigma_n^{-2} X X^\top + \Sigma_p^{-1}$.
$$f_* | x_*, X, y \sim \mathcal N(\sigma_n^{-2} x^{*T} A^{-1} X y, x_*^\top A^{-1} x_*)$$
With $K = X^\top \Sigma_p X$,
$$A^{-1} = \Sigma_p - \Sigma_p X (K + \sigma_n^2 I)^{-1} X^\top \Sigma_p$$
$$\log p(y|X) = -\tfrac12 y^\top (K + \sigma_n^2 I)^{-1} y - \tfrac12 \log|K + \sigma_n^2 I| - \tfrac n2 \log 2\pi$$
"""
WIKIPEDIA = r"""$$\hat{\boldsymbol\beta} = (\mathbf X^{\mathsf T} \mathbf X)^{-1} \mathbf X^{\mathsf T} \mathbf y$$
Priors: $\beta \mid \sigma^2 \sim \mathcal N(\mu_0, \sigma^2 \Lambda_0^{-1})$, $\sigma^2 \sim \text{Inv-Gamma}(a_0, b_0)$.
$$\begin{split}
\Lambda_n &= X^\mathrm{T} X + \Lambda_0 \\
\mu_n &= (\Lambda_n)^{-1} (X^T X \hat\beta + \Lambda_0 \mu_0) \\
a_n &= a_0 + \frac n2 \\
b_n &= b_0 + \frac12 (y^T y + \mu_0^T \Lambda_0 \mu_0 - \mu_n^T \Lambda_n \mu_n)
\end{split}$$
"""
CS229 = r"""Let $h_\theta(x) = \theta^T x$.
$$J(\theta) = \frac{1}{2m} \sum_{i=1}^m (h_\theta(x^{(i)}) - y^{(i)})^2$$
$$\frac{\partial}{\partial \theta_j} J(\theta) = \frac1m \sum_{i=1}^m (h_\theta(x^{(i)}) - y^{(i)}) x_j^{(i)}$$
$$\theta := \theta - \alpha \nabla_\theta J(\theta)$$
$$\begin{aligned}
\nabla_\theta J(\theta) &= \frac{1}{2m} \nabla_\theta \|X\theta - \vec y\|^2 \\
&= \frac{1}{2m} (2 X^T X \theta - 2 X^T \vec y) \\
&= \frac{2}{2m} X^T (X \theta - \vec y)
\end{aligned}$$
$$X^T X \theta = X^T \vec y \Rightarrow \theta = (X^T X)^{-1} X^T \vec y$$
"""
SYSTEM = r"""Let $u \sim N(a, P)$ and $v | u \sim N(H u + c, R)$.
$$v \sim N(H a + c, R + H P H^T)$$
$$u | v \sim N(g, C), \quad C = (P^{-1} + H^T R^{-1} H)^{-1}$$
$$g = C (H^T R^{-1} (v - c) + P^{-1} a)$$
"""
OWN_LETTERS = r"""噪声 $\epsilon \sim N(0, s^2)$，先验 $w \sim N(0, r^2 I)$，后验 $p(w|y) = N(u, C)$，其中
$$C = (X^T X / s^2 + I / r^2)^{-1}$$
$$u = C X^T y / s^2$$
"""
NOTES = {
    "bishop": (BISHOP, {2, 3, 4, 5, 6, 7, 8, 11, 12, 13, 15, 17, 18, 19, 20}),
    "murphy": (MURPHY, {4, 5, 6, 8, 9}),
    "rasmussen": (RASMUSSEN, {3, 5, 6, 8, 9}),
    "wikipedia": (WIKIPEDIA, {1, 4, 5, 6, 7}),
    "cs229": (CS229, {2, 3, 6, 7, 8, 10}),
    "system": (SYSTEM, {2, 3, 4}),
    "own letters": (OWN_LETTERS, {2, 3}),
}


@pytest.fixture
def checked(tmp_path):
    def run(text, name="note.md", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return conjucheck.check(tmp_path / name, **options)

    return run


def lines(report, verdict):
    return {finding.line for finding in report.findings if finding.verdict == verdict}


@pytest.mark.parametrize("name", NOTES)
def test_a_right_note_agrees_line_by_line(checked, name):
    text, expected = NOTES[name]
    report = checked(text)
    assert (report.verdict, lines(report, "agrees")) == ("agrees", expected), report
    assert name in ("system", "own letters") or report.settings["notation"] == name


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "words"),
    [
        ("bishop", r"\phi_0(x) = 1", r"\phi_0(x) = 0", 2, "must be 1"),
        ("bishop", r"\Phi^T \mathbf{t} \tag", r"\Phi^T \tag", 7, "t is missing"),
        ("bishop", r"(\Phi^T\Phi)^{-1}", r"(\Phi\Phi^T)^{-1}", 7, ""),
        ("bishop", r"S^{-1}_N &=", r"S_N &=", 11, "precision is returned as the covariance"),
        ("bishop", r"S_0^{-1} + \beta \Phi^\top", r"S_0^{-1} + \Phi^\top", 11, "beta is dropped"),
        ("bishop", r"S_0^{-1} + \beta \Phi^\top", r"S_0^{-1} - \beta \Phi^\top", 11, "minus"),
        ("bishop", r"S_0^{-1} + \beta \Phi^\top", r"S_0 + \beta \Phi^\top", 11, "for its inverse"),
        ("bishop", r"\Phi^\top \Phi", r"\Phi \Phi^\top", 11, "Phi Phi^T"),
        ("bishop", r"\Phi^\top \Phi", r"\Phi^{\top \Phi}", 11, None),
        ("bishop", r"S_0^{-1} m_0 + ", "", 12, "prior term"),
        ("bishop", r"S_0^{-1} m_0 + ", "S_0^{-1} + ", 12, ""),
        ("bishop", r"\frac{1}{\beta} + \phi", r"\beta + \phi", 15, "beta stands for 1 / beta"),
        ("bishop", r"\frac{1}{\beta} + \phi", r"\phi", 15, "1 / beta is missing"),
        ("bishop", r"\alpha I + \beta \sum", r"I + \beta \sum", None, ""),
        ("bishop", r"\alpha I + \beta \sum", r"\alpha^{-1} I + \beta \sum", 18, "I / alpha"),
        ("bishop", r"\phi(x_n) \phi(x_n)^T", r"\phi(x_N) \phi(x_N)^T", 18, "x_N stands for x_n"),
        ("bishop", r"\phi(x_n) \phi(x_n)^T", r"\phi(x_n)^T \phi(x_n)", 18, ""),
        ("bishop", r"- \frac12 \ln |A|", r"+ \frac12 \ln |A|", 20, "wrong sign"),
        ("bishop", r"\frac N2 \ln 2\pi", r"\frac M2 \ln 2\pi", 20, "M stands for N"),
        ("murphy", r"\frac{1}{\sigma^2} X^TX", r"\sigma^2 X^TX", 5, "beta is inverted"),
        ("murphy", r"\sigma^2 + x^T V_N x", r"x^T V_N x", 8, "1 / beta is missing"),
        ("murphy", r"(\lambda I_D + X", r"(\lambda I_D - X", 9, ""),
        ("rasmussen", r"X X^\top + \Sigma_p^{-1}", r"X X^\top + \Sigma_p", 5, "for its inverse"),
        ("rasmussen", r"x_*^\top A^{-1} x_*", r"x_*^\top A x_*", 6, ""),
        ("wikipedia", r"a_0 + \frac n2", "a_0 + n", 6, "N / 2"),
        ("wikipedia", r"- \mu_n^T", r"+ \mu_n^T", 7, ""),
        ("cs229", r"\frac1m \sum", r"\frac{1}{2m} \sum", 3, "0.5 times"),
        ("cs229", r"(2 X^T X \theta - 2 X^T", r"(X^T X \theta - 2 X^T", 7, ""),
        ("system", "R + H P H^T", "H P H^T", 2, "noise"),
        ("system", "(v - c)", "v", 4, "offset"),
        ("own letters", "I / r^2", "r^2 I", 2, "I / alpha"),
    ],
)
def test_a_slip_is_blamed_on_its_line_and_on_no_other(checked, name, old, new, line, words):
    text = NOTES[name][0]
    assert text.count(old) == 1
    report = checked(text.replace(old, new))
    if words is None:
        assert lines(report, "disagrees") | lines(report, "inconclusive") == {line}, report
    elif line is None:
        assert 18 in lines(report, "disagrees"), report
    else:
        assert lines(report, "disagrees") == {line}, report
        assert words in " ".join(f.hint or "" for f in report.findings if f.line == line)


def test_a_line_that_only_inherits_an_error_is_not_blamed(checked):
    text = CS229.replace(r"(2 X^T X \theta - 2 X^T", r"(X^T X \theta - X^T")
    report = checked(text.replace(r"\frac{2}{2m}", r"\frac{1}{2m}"))
    assert (lines(report, "disagrees"), 8 in lines(report, "skipped")) == ({7}, True)


def test_the_correction_is_in_the_notes_own_letters_and_is_right(checked):
    wrong = r"V_0^{-1} + \sigma^2 X^TX"
    text = MURPHY.replace(r"V_0^{-1} + \frac{1}{\sigma^2} X^TX", wrong)
    (correction,) = (f.correction for f in checked(text).findings if f.correction)
    assert correction == r"V_N^{-1} = V_0^{-1} + \sigma^{-2} X^T X"
    assert conjucheck.check(latex=correction).verdict == "agrees"


@pytest.mark.parametrize(
    ("latex", "verdict"),
    [
        (r"S_N^{-1} = \alpha I + \beta \Phi^T \Phi", "agrees"),
        (r"S_N⁻¹ = αI + βΦᵀΦ".replace("⁻¹", "^{-1}"), "agrees"),
        (r"S_N^{-1} = \alpha I + \beta \Phi \Phi^T", "disagrees"),
        (r"S_N^{-1} = \beta \Phi^T \Phi", "disagrees"),
        (r"m_N = \beta S_N \Phi^T t", "inconclusive"),  # a dropped term, or a zero mean
        (r"S_N^{-1} = \alpha I + \beta \phi^T \phi", "inconclusive"),  # letter case
        (r"S_N^{-1} = \alpha I + \beta \Psi^T \Psi", "inconclusive"),  # an unknown letter
        (r"m_N = S_N (S_0^{-1} m_0 + \beta \Phi^T t", "inconclusive"),  # a bracket left open
        (r"m_N = S_N (S_0^{-1} m_0 + \beta \Phi^T t) + \text{something}", "inconclusive"),
        (r"m_N = S_N (S_0^{-1} m_0 + \beta \Phi^T t) \circ t", "inconclusive"),
        (r"x = (A^T A)^{-1} A^T b", "agrees"),
        (r"x = (A^T A)^{-1} A b", "disagrees"),
        (r"W = (X^T X)^{-1} X Y", "disagrees"),
        (r"\hat w = (X^T W X)^{-1} X^T W y", "inconclusive"),
        (r"S_N^{-1} = S_0^{-1} + \beta \phi(x_n) \phi(x_n)^T", "inconclusive"),  # one point
        (r"w \sim Gaussian(0, I), \quad S_N^{-1} = I + \beta \Phi^T \Phi \dots(7)", "agrees"),
        (r"Var(y_* | y) = \sigma^2 + x_*^T S_N x_*", "agrees"),
        (
            r"p(w, \beta) = N(w | m_0, \beta^{-1} S_0) Gam(\beta | a_0, b_0) \\ "
            r"p(w, \beta | t) = N(w | m_N, \beta^{-1} S_N) Gam(\beta | a_N, b_N) \\ "
            r"S_N^{-1} = S_0^{-1} + \beta \Phi^T \Phi",
            "disagrees",
        ),
        (r"J(w) = \|y - Xw\|^2 / 2, \quad \nabla\nabla J(w) = X^T X", "agrees"),
        (
            r"L(w) = \frac1N \|y - Xw\|^2 + \lambda w^T w \\ w^* = (X^T X + \lambda I)^{-1} X^T y",
            "disagrees",
        ),
        (
            r"L(w) = \frac1N \|y - Xw\|^2 + \lambda w^T w \\ w = (X^T X + N \lambda I)^{-1} X^T y",
            "agrees",
        ),
        (r"\hat w = (X^T X + \lambda I)^{-1} X^T y, \quad \lambda = \beta / \alpha", "disagrees"),
        (r"Var(\hat\beta) = \sigma^2 (X^T X)^{-1}", "agrees"),
        (r"Var(\hat\beta) = \sigma^2 X^T X", "disagrees"),
        (r"\hat\beta = (X^T X)^{-1} X^T y, \quad Var(\hat\beta) = \sigma^2 X^T X", "disagrees"),
        (r"S_{N+1}^{-1} = S_N^{-1} + \beta \phi_{N+1} \phi_{N+1}^T", "agrees"),
        (r"w_{ML} = \Phi^\dagger t, \quad \hat y = X (X^T X) X^T y", "inconclusive"),
        (r"X^T X = I, \quad \hat w = X^T y", "inconclusive"),  # a special case
        (r"S_0^{-1} = 0, \quad S_N = (\beta \Phi^T \Phi)^{-1}", "agrees"),
        (r"\sigma^2 = 1, w \sim N(0, I), V_N = (I + X^T X)^{-1}", "agrees"),
        (r"\hat w = (X^T X)^{-1} X^T y \\ (\text{provided } X \text{ has full rank})", "agrees"),
        (r"(2) \quad p(w | t) = N(w | \beta S_N \Phi^T t, S_N), m_0 = 0", "agrees"),
        (r"w_{ML} = (\Phi^T \Phi)^{-1} \Phi^T T", "agrees"),
        (r"S_0^{-1} = O, \quad m_N = \beta S_N \Phi^T t", "agrees"),
        (r"S^{-1} = \alpha I + \beta \sum_{i=1}^N \phi(x_n) \phi(x_n)^T", "agrees"),
        (r"S^{-1} = \alpha I + \beta \sum_{n=1}^N \phi(x_n) \phi(x)^T", "disagrees"),
        (r"\sigma^2 | w, y \sim IG(a_0 + N/2, b_0 + \frac12 \|y - Xw\|^2)", "agrees"),
        (r"\sigma^2 | w, y \sim IG(a_0 + N/2, b_0 + \|y - Xw\|^2)", "disagrees"),
        (r"p(w | D) = \mathcal{T}(w_N, \frac{b_N}{a_N} V_N, 2 a_N)", "agrees"),
        (r"p(w | D) = \mathcal{T}(w_N, \frac{b_N}{a_N} V_N, a_N)", "disagrees"),
        (r"y_* | y \sim t_{2 a_N}(x_*^T w_N, \frac{b_N}{a_N} (1 + x_*^T V_N x_*))", "agrees"),
        (r"y_* | y \sim t_{2 a_N}(x_*^T w_N, \frac{b_N}{a_N} x_*^T V_N x_*)", "disagrees"),
        (r"a_N = a_0 + N/2, \quad \ln p(w | y) = \ln p(y | w) + \ln p(w) - \ln p(y)", "agrees"),
        (r"m_N = \beta S_N \Phi^T t \text{ where } S_N^{-1} = \alpha I + \Phi^T \Phi", "disagrees"),
        (r"\hat w = (X^T X)^{-1} X^T y, \quad \hat w_q = (X_q^T X_q) X_q^T y", "inconclusive"),
        (r"w | y \sim \mathrm{St}_{2 a_N}(w_N, V_N)", "disagrees"),
        (r"S_N^{-1} = \alpha I + \beta \sum_{n=1}^M \phi_n \phi_n^T", "inconclusive"),
        (
            r"m_N = \beta S_N \sum_{n=1}^M t_n \phi_n, \quad S_N^{-1} = \alpha I + \beta \Phi^T \Phi",
            "agrees",
        ),
        (r"S_N^{-1} = \alpha I + \beta \sum_{n=1} \phi_n \phi_n^T", "agrees"),
        (r"S_N^{-1} = \alpha I + \beta \sum_{n=2} \phi_n \phi_n^T", "inconclusive"),
        (r"S_N^{-1} = \alpha I + \beta \sum_n \phi^{(n)} \phi^{(n)-T}", "inconclusive"),
        (r"S_N^{-1} = \alpha I + {2 \beta \over 2 \over 7} \Phi^T \Phi", "inconclusive"),
        (r"\sigma_N^2 = 1/\beta + \phi^T S_N \phi = 2 + 5/3, \quad S_N = \frac13 I", "agrees"),
        (r"m_N = \beta S_N \Phi^T t, \quad m_0 = 0, \quad m_N = (5/3, -1)^T", "agrees"),
        (r"\mathbb{E}[t_*] = m_N^T \phi", "agrees"),
        (r"\mathbb{E}[t_*] = m_0^T \phi", "disagrees"),
        (r"\mu_N = m_N^T \phi", "agrees"),
        (r"\sigma_N^2(x) = 1/\beta + \phi(x)^T S_N \phi(x')", "inconclusive"),
        (r"w_{ML} = (\Phi^T \Phi)^{-1} \Phi^T t (\text{noise} + 1)", "inconclusive"),
        (r"S_N = S_N", "inconclusive"),
        (r"S_N = (S_N^{-1})^{-1}", "inconclusive"),
        (r"E = m c^2", "inconclusive"),  # nothing is checked
        (r"X^T X = I", "inconclusive"),
        (r"p(w | t) = N(w | m_N, S_N^{-1})", "disagrees"),
        (r"w = (X X^T)^{-1} X y", "agrees"),  # one point to a column
        (r"\text{Bias}(\hat w) = X^T y", "inconclusive"),
        ("m_N = " + "(" * 500 + "t" + ")" * 500, "inconclusive"),
    ],
)
def test_one_formula(latex, verdict):
    assert conjucheck.check(latex=latex).verdict == verdict


def test_a_second_reading_is_said(checked):
    report = checked(r"$$\theta = (X X^T)^{-1} X y$$")
    assert report.verdict == "agrees"
    assert "X is read as Phi^T" in report.description


def test_the_notation_and_single_letters_can_be_set():
    latex = r"V^{-1} = \alpha I + X^T X / \nu^2"
    assert conjucheck.check(latex=latex).verdict == "inconclusive"
    symbols = {"V": "S_N", r"\nu^2": "1/beta"}
    assert conjucheck.check(latex=latex, symbols=symbols).verdict == "agrees"
    assert conjucheck.check(latex=latex, symbols=symbols, notation="gpml").settings == {
        "notation": "rasmussen"
    }
    for options, message in (
        ({"symbols": ["V=SN"]}, "Did you mean 'S_N'"),
        ({"notation": "x"}, "bishop"),
    ):
        with pytest.raises(conjucheck.InputError, match=message):
            conjucheck.check(latex=latex, **options)


def test_the_command_reads_like_a_linter(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = [{"cell_type": "markdown", "source": ["Title\n", r"$$w_{ML} = \Phi^T t$$"]}]
    (tmp_path / "n.ipynb").write_text(json.dumps({"nbformat": 4, "cells": cells}))
    (tmp_path / "n.md").write_text("\n\n" + cells[0]["source"][1])
    (tmp_path / "plain.md").write_text("No mathematics.")
    assert main(["check", "n.md", "n.ipynb"]) == 1
    shown = capsys.readouterr().out
    assert "\nn.md:3: " in shown
    assert "\nn.ipynb:cell 1:2: " in shown
    assert (main(["check", "plain.md"]), main(["check", "plain.md", "--skip-empty"])) == (3, 0)


PIECES = r"S_N m_N \Phi t w \beta \alpha I ^T ^{-1} ^2 _n + - = ( ) { } | \| \sum \frac \nabla \ln N( p( , 0 1 \\ \hat \sim \exp x J(w) \prod".split()


@settings(max_examples=100)
@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=14),
    st.sampled_from(["", "m_N =", "0 ="]),
)
def test_no_string_of_symbols_crashes_the_reader(pieces, start):
    assert conjucheck.check(latex=" ".join([start, *pieces])).findings


def test_the_source_notes(shared_data):
    folder = shared_data.parent / "source-notes"
    report = conjucheck.check(folder / "prml-linear-regression.txt")
    assert lines(report, "disagrees") == {8, 26}
    assert lines(report, "agrees") >= {20, 22, 30, 35, 37, 44, 45, 52}
    assert 48 not in lines(report, "agrees")
    report = conjucheck.check(folder / "normal-equation.txt")
    assert report.verdict == "agrees"
    assert lines(report, "agrees") >= {12, 21, 29, 34}
