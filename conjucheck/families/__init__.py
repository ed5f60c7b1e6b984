"""One record for each conjugate family."""

from conjucheck.errors import unknown
from conjucheck.families import (
    beta_binomial,
    dirichlet_multinomial,
    gamma_exponential,
    gamma_poisson,
    linear_gaussian,
    multi_output,
    normal_gamma,
    normal_mean,
    normal_wishart,
    regression,
    unknown_noise,
)
from conjucheck.families.record import Example, Family

_MODULES = (
    regression,
    unknown_noise,
    multi_output,
    linear_gaussian,
    beta_binomial,
    gamma_poisson,
    gamma_exponential,
    dirichlet_multinomial,
    normal_mean,
    normal_gamma,
    normal_wishart,
)
FAMILIES: dict[str, Family] = {m.FAMILY.name: m.FAMILY for m in _MODULES}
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
