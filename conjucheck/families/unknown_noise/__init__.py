"""Linear regression with unknown noise (PRML exercises 3.12, 3.13 and 3.23)."""

from conjucheck.families.record import Family, Notation, rows_of
from conjucheck.families.unknown_noise import examples, mistakes, symbols, twins

FAMILY = Family(
    name="unknown-noise",
    title="Linear regression with unknown noise",
    examples=examples.EXAMPLES,
    symbols=symbols.SYMBOLS,
    problems=symbols.problems,
    cases=twins.cases,
    mistakes=mistakes.MISTAKES,
    rows=rows_of("N", "Phi", "t"),
    carry={"m_0": "m_N", "S_0": "S_N", "a_0": "a_N", "b_0": "b_N"},
    equations=(
        r"p(w, \tau) = \mathcal{N}(w \mid m_0, \tau^{-1} S_0) \, \mathrm{Gam}(\tau \mid a_0, b_0)",
        r"p(t \mid w, \tau) = \mathcal{N}(t \mid \Phi w, \tau^{-1} I)",
        r"S_N^{-1} = S_0^{-1} + \Phi^T \Phi",
        r"m_N = S_N (S_0^{-1} m_0 + \Phi^T t)",
        r"a_N = a_0 + \frac{N}{2}",
        r"b_N = b_0 + \frac{1}{2} (t^T t + m_0^T S_0^{-1} m_0 - m_N^T S_N^{-1} m_N)",
        r"p(t_* \mid t) = \mathrm{St}(t_* \mid m_N^T \phi, \lambda, 2 a_N), \quad "
        r"\lambda^{-1} = \frac{b_N}{a_N} (1 + \phi^T S_N \phi)",
        r"p(t) = \frac{1}{(2 \pi)^{N/2}} \frac{b_0^{a_0}}{b_N^{a_N}} "
        r"\frac{\Gamma(a_N)}{\Gamma(a_0)} \frac{|S_N|^{1/2}}{|S_0|^{1/2}}",
    ),
    notation=(
        Notation("m_0", "m₀", "w₀", pymc="`mu`"),
        Notation("S_0", "S₀", "V₀", pymc="`cov`, times the noise precision"),
        Notation("a_0", "a₀", "a₀", scipy="`a` of `gamma`", pymc="`alpha`"),
        Notation("b_0", "b₀", "b₀, the inverse gamma's scale", scipy="`1 / scale`", pymc="`beta`"),
        Notation("m_N", "m_N", "w_N"),
        Notation("S_N", "S_N", "V_N"),
        Notation("dof", "ν", "2 a_N", scipy="`df`", pymc="`nu`"),
        Notation("predictive_scale2", "1 / λ", scipy="`scale**2`", pymc="`sigma**2`; `1 / lam`"),
    ),
)
