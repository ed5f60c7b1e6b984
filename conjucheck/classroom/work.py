"""What was found in a student's files, before any mark is given."""

from dataclasses import dataclass
from typing import Any

from conjucheck.results import Finding, Outcome

REMARK = "submission"  # the quantity of a finding that is about no one question


@dataclass(frozen=True)
class Answer:
    finding: Finding
    uses: tuple[str, ...] = ()  # the symbols whose true values a formula was handed


def answer(quantity: str, verdict: Outcome, message: str, **details: Any) -> Answer:
    return Answer(
        Finding(quantity=quantity, verdict=verdict, route="formula", message=message, **details)
    )


def remark(message: str, verdict: Outcome = "inconclusive", **details: Any) -> Answer:
    """By default, one that keeps the submission from agreeing."""
    return answer(REMARK, verdict, message, **details)
