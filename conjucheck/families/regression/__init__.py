"""Linear regression with known noise (PRML 3.1 to 3.3)."""

from conjucheck.families.record import Family
from conjucheck.families.regression import examples, faults, mistakes, symbols, twins

FAMILY = Family(
    name="regression",
    title="Linear regression with known noise",
    examples=examples.EXAMPLES,
    symbols=symbols.SYMBOLS,
    problems=symbols.problems,
    cases=twins.cases,
    mistakes=mistakes.MISTAKES,
    model_faults=faults.MODEL_FAULTS,
    sampler_faults=faults.SAMPLER_FAULTS,
)
