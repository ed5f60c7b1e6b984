import pytest

from conjucheck.report import Report
from conjucheck.results import Finding, Row
from conjucheck.testing import assert_agrees


def report(verdict):
    row = Row(label="m_N[0]", closed_form=1.25, mcmc=1.5, mcse=0.01, z=25.0)
    finding = Finding(quantity="m_N", verdict=verdict, route="statistical", message="", rows=(row,))
    return Report(title="line", verdict=verdict, summary="", findings=(finding,), seed=0)


def test_agreement_passes():
    assert_agrees(report("agrees"))


@pytest.mark.parametrize("verdict", ["disagrees", "inconclusive"])
def test_anything_else_fails_with_the_table_at_the_callers_line(verdict):
    with pytest.raises(AssertionError, match=rf"(?s){verdict}.*m_N\[0\] +1.25000 +1.500") as caught:
        assert_agrees(report(verdict))
    assert "assert_agrees" not in [entry.name for entry in caught.traceback.filter(caught)]


@pytest.mark.parametrize("other", [None, True, "agrees", {"verdict": "agrees"}])
def test_only_a_report_will_do(other):
    with pytest.raises(TypeError, match="takes the Report"):
        assert_agrees(other)
