"""One record for each conjugate family."""

from conjucheck.errors import unknown
from conjucheck.families import linear_gaussian, regression
from conjucheck.families.record import Example, Family

FAMILIES: dict[str, Family] = {m.FAMILY.name: m.FAMILY for m in (regression, linear_gaussian)}
EXAMPLES: dict[str, Example] = {e.name: e for family in FAMILIES.values() for e in family.examples}
DEFAULT_FAMILY = "regression"
DEFAULT_EXAMPLE = "sinusoid"


def example(name: str) -> Example:
    if name not in EXAMPLES:
        raise unknown("example", name, EXAMPLES)
    return EXAMPLES[name]


def family(name: str) -> Family:
    if name not in FAMILIES:
        raise unknown("family", name, FAMILIES)
    return FAMILIES[name]
