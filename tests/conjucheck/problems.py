"""Problems that several test modules share."""

from functools import cache

import numpy as np

from conjucheck import families


@cache
def sinusoid():
    return families.example("sinusoid").make()


def rng(*key):
    return np.random.default_rng([2027, *key])


def failing(report, route=None):
    """The quantities that a report says are wrong."""
    return {
        finding.quantity
        for finding in report.findings
        if finding.verdict == "disagrees" and route in (None, finding.route)
    }


def hints(report):
    return " ".join(finding.hint or "" for finding in report.findings)
