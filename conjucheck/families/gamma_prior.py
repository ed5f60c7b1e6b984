"""What the families with a Gamma prior of shape a_0 and rate b_0 have in common."""

import numpy as np
from scipy import special

from conjucheck.claims.symbols import Mistake, Symbol
from conjucheck.families.record import Notation

SYMBOLS = (
    Symbol("a_0", "The prior Gamma's shape", aliases=("a", "alpha", "alpha_0")),
    Symbol("b_0", "The prior Gamma's rate, not its scale", aliases=("b", "beta", "beta_0")),
)

MISTAKES = (
    Mistake("a_N", "the exponent a_N - 1 is taken for the shape", lambda a_N: a_N - 1),
    Mistake("b_N", "the prior's rate b_0 is taken for a scale", lambda b_0: 1 / b_0, "b_0"),
    Mistake("b_N", "the scale is returned in place of the rate", lambda b_N: 1 / b_N),
    Mistake(
        "log_evidence",
        "the prior's constant b_0^a_0 / Gamma(a_0) is missing",
        lambda log_evidence, a_0, b_0: log_evidence - a_0 * np.log(b_0) + special.gammaln(a_0),
    ),
)

NOTATION = (
    Notation("a_0", "a₀", "a", scipy="`a`", pymc="`alpha`"),
    Notation("b_0", "b₀", "b", scipy="`1 / scale`", pymc="`beta`"),
)
