import re
from dataclasses import replace

import pytest

from conjucheck.render import counterexamples, html, wording
from conjucheck.report import Report
from conjucheck.results import Counterexample, Finding

REPLAY = "conjucheck check " + "a/long/path/" * 10 + "derivation.py --seed 3"
SLIP = Counterexample(
    problem="N = 3, M = 2",
    inputs={"beta": 2.5, "t": [1.0, -2.0, 0.5], "Phi": [[1.0, 0.25], [1.0, -1.5], [1.0, 3.0]]},
    expected=[[0.5, -0.125], [-0.125, 2.0]],
    observed=[[0.5, -0.125], [-0.125, 2.0000001]],
    replay=REPLAY,
)


def checked(example=None):
    findings = [
        Finding(
            quantity=quantity,
            verdict="agrees",
            route="formula",
            message="Right on 12 problems.",
            file="derivation.py",
            line=line,
        )
        for quantity, line in (("m_N", 4), ("sigma2_N", 12), ("S_N", 8))
    ]
    if example:
        findings[2] = replace(
            findings[2], verdict="disagrees", message="It is off.", counterexample=example
        )
    return Report(
        title="derivation.py",
        verdict="disagrees" if example else "agrees",
        summary="Three formulas.",
        description="The prior is N(m_0, S_0).",
        findings=tuple(findings),
        seed=0,
    )


def test_formulas_that_agree_get_a_line_each():
    assert str(checked()).splitlines() == [
        "derivation.py",
        "AGREES  Three formulas.",
        "The prior is N(m_0, S_0).",
        "",
        "m_N       agrees  derivation.py:4",
        "sigma2_N  agrees  derivation.py:12",
        "S_N       agrees  derivation.py:8",
    ]


def test_expected_stands_beside_observed_in_enough_digits():
    lines = str(checked(SLIP)).splitlines()
    assert lines[lines.index("  Counterexample: N = 3, M = 2") + 1 :][:8] == [
        "    beta = 2.5",
        "    t = [1  -2  0.5]    Phi = [1  0.25]",
        "                              [1  -1.5]",
        "                              [1     3]",
        "    expected [   0.5  -0.125]    observed [   0.5     -0.125]",
        "             [-0.125       2]             [-0.125  2.0000001]",
        "    They differ most at [1,1], by 1e-07.",
        f"  Replay: {REPLAY}",
    ]


def test_the_page_shows_the_same():
    page = html.render(checked(replace(SLIP, inputs={"<b>": 1.0})))
    assert re.findall("<mark>(.*?)</mark>", page) == ["2", "2.0000001"]
    for part in (REPLAY, "N = 3, M = 2", "&lt;b&gt; =", "derivation.py:12", "The prior is"):
        assert page.count(part) == 1


def test_a_large_matrix_is_elided_around_the_difference():
    expected = [[float(100 * i + j) for j in range(40)] for i in range(30)]
    observed = [row.copy() for row in expected]
    observed[17][23] += 0.5
    _, grid = counterexamples.outputs(replace(SLIP, expected=expected, observed=observed))
    assert grid.label == "observed (30 × 40)"
    assert len(grid.rows) == 8
    assert grid.rows[5] == ["1700", "1701", "1702", "...", "1723.5", "...", "1739"]
    assert grid.marked == (5, 4)


@pytest.mark.parametrize(
    ("expected", "observed", "part"),
    [
        (1.5, 1.5 + 3e-13, "expected 1.5    observed 1.5000000000003"),
        ([1.0, 2.0], None, "expected [1]\n"),
        ([1.0, 2.0], [1.0, None], "[n/a]"),
        ([1.0, 2.0], [[1.0, 2.0], [3.0, 4.0]], "expected (2,), observed (2, 2)"),
        ([1.0], [], "observed []"),
        (1e308, -1e308, "observed -1e+308"),
        ([1.0], [[[1.0]]], "observed (1, 1, 1)"),
    ],
)
def test_any_result_can_be_shown(expected, observed, part):
    report = checked(replace(SLIP, expected=expected, observed=observed))
    assert part in str(report)
    assert "Counterexample" in html.render(report)


def test_a_variable_is_named_only_where_it_tells_findings_apart(agreeing):
    pairs = [("m_N", "w"), ("S_N", "w"), ("w", "w"), ("tau", "tau")]
    pairs += [("predictive_mean", "t_new"), ("predictive_mean", "t_far")]
    findings = [replace(agreeing.findings[-1], quantity=q, variable=v) for q, v in pairs]
    report = replace(agreeing, findings=tuple(findings), plots=())
    assert [wording.name(finding, report) for finding in findings] == [
        "m_N",
        "S_N",
        "quantiles of w",
        "tau",
        "predictive_mean of t_new",
        "predictive_mean of t_far",
    ]
    page = html.render(report)
    assert ">of t_far</text>" in page
    assert "…" not in page
