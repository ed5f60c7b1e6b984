"""Reports in a test suite."""

from conjucheck.report import Report

__all__ = ["assert_agrees"]


def assert_agrees(report: Report) -> None:
    """Raise `AssertionError`, with the report's table, unless the verdict is "agrees".

    An inconclusive report fails too: chains that are too poor to judge must not pass a test.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    if not isinstance(report, Report):
        raise TypeError(
            "assert_agrees takes the Report that compare or check returns; "
            f"got {type(report).__name__}."
        )
    if report.verdict != "agrees":
        raise AssertionError(f'The verdict is "{report.verdict}".\n\n{report}')
