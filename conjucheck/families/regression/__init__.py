"""Linear regression with known noise (PRML 3.1 to 3.3)."""

from conjucheck.families.record import Family, Notation, rows_of
from conjucheck.families.regression import examples, faults, mistakes, symbols, twins

FAMILY = Family(
    name="regression",
    title="Linear regression with known noise",
    examples=examples.EXAMPLES,
    symbols=symbols.SYMBOLS,
    problems=symbols.problems,
    cases=twins.cases,
    mistakes=mistakes.MISTAKES,
    rows=rows_of("N", "Phi", "t"),
    carry={"m_0": "m_N", "S_0": "S_N"},
    equations=(
        *twins.EQUATIONS,
        r"k(x, x') = \beta \phi(x)^T S_N \phi(x')",
        r"\gamma = \beta \, \mathrm{tr}(\Phi S_N \Phi^T)",
    ),
    notation=(
        Notation("Phi", "Φ", "X", "Xᵀ (X is D × N)", sklearn="`X`"),
        Notation("t", "t", "y", "y", pymc="`observed`", sklearn="`y`"),
        Notation("m_0", "m₀", "w₀", "0", "`mean`", "`mu`", "0"),
        Notation("S_0", "S₀", "V₀", "Σₚ", "`cov`", "`cov`; `tau` is its inverse"),
        Notation("alpha", "α", "1 / τ²", sklearn="`lambda_`"),
        Notation("beta", "β", "1 / σ²", "1 / σₙ²", "`1 / scale**2`", "`tau`", "`alpha_`"),
        Notation("m_N", "m_N", "w_N", "w̄", sklearn="`coef_`"),
        Notation("S_N", "S_N", "V_N", "A⁻¹", sklearn="`sigma_`"),
        Notation(
            "sigma2_N",
            "σ²_N(x)",
            "σ²_N(x)",
            "σₙ² + x\\*ᵀA⁻¹x\\*",
            sklearn="`predict`'s sd, squared",
        ),
    ),
    model_faults=faults.MODEL_FAULTS,
    sampler_faults=faults.SAMPLER_FAULTS,
)
