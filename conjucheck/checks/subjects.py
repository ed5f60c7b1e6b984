"""The claims of a case, bound to the variables of its model or its draws."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from conjucheck.arrays import Shape, labels
from conjucheck.case import ROLES, Case, Role
from conjucheck.claims.entries import Entry, in_order, parents_of
from conjucheck.claims.laws import Elementwise, Law, Normal
from conjucheck.errors import InputError, unknown


@dataclass(frozen=True, eq=False)
class Subject:
    entry: Entry
    role: Role
    mean_name: str
    spread_name: str
    context: tuple[str, ...] = ()  # the variables of which its scores must be independent
    updated: tuple[Entry, ...] = ()  # for a predictive, the posterior once it is observed
    coordinates: Sequence[str] = ()  # where they have names

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def joint(self) -> bool:
        """Whether the claim speaks of the dependence between its coordinates."""
        return self.role in ("posterior", "conditionals") or not self.apart

    def labels(self, symbol: str | None = None) -> list[str]:
        """A name for each coordinate of the variable, or of a `symbol` of the same shape."""
        symbol = symbol or self.name
        return [f"{symbol}[{name}]" for name in self.coordinates] or labels(
            symbol, self.entry.shape
        )

    @property
    def apart(self) -> bool:
        """Whether the claim is one distribution for each coordinate."""
        return isinstance(self.entry.law, Elementwise)

    @property
    def label(self) -> str:
        """The claim in words."""
        given = f" given {', '.join(self.entry.parents)}" if self.entry.parents else ""
        kind = {"marginals": "marginal", "conditionals": "full conditional"}.get(self.role)
        return f"the {kind or self.role} of {self.name}{given}"


def claimed(case: Case) -> dict[Role, Mapping[str, Any]]:
    """The case's claims by role, once they are seen to be mappings."""
    claims = {role: getattr(case, role) for role in ROLES}
    for role, mapping in claims.items():
        if not isinstance(mapping, Mapping) or not all(isinstance(key, str) for key in mapping):
            raise InputError(
                f"{role} must map variable names to distributions, as in {{'w': distribution}}; "
                f"got {type(mapping).__name__}."
            )
    if not any(claims.values()):
        raise InputError(f"Nothing is claimed: give at least one of {', '.join(ROLES)}.")
    return claims


def names_used(case: Case, variables: Sequence[str]) -> dict[Role, list[str]]:
    """The variables that each role's claims describe or depend on."""
    used: dict[Role, list[str]] = {}
    for role, claims in claimed(case).items():
        used[role] = []
        for name, claim in claims.items():
            if name not in variables:
                raise unknown(f"variable, in {role},", name, variables)
            parents = parents_of(name, claim, variables)
            if parents and role in ("marginals", "predictive"):
                raise InputError(
                    f"{role}[{name!r}] must be a distribution; got a function of "
                    f"{', '.join(parents)}. Claim it in posterior or conditionals."
                )
            used[role] += [name, *parents]
    return used


def bind(
    case: Case, variables: Sequence[str], shape_of: Callable[[str], Shape], free: Sequence[str]
) -> list[Subject]:
    """`free` are the unknowns of the posterior, as far as a model tells them."""

    def entries_of(claims: Mapping[str, Any]) -> list[Entry]:
        return [
            Entry(name, claim, shape_of(name), parents_of(name, claim, variables))
            for name, claim in claims.items()
        ]

    subjects = []
    for role, claims in claimed(case).items():
        entries = entries_of(claims)
        if role == "posterior":
            entries = in_order(entries)
        for index, entry in enumerate(entries):
            context = list(entry.parents)
            if role == "posterior":
                context += [earlier.name for earlier in entries[:index]]
            elif role == "conditionals":
                others = free if entry.name in free else () if free else claims
                context += [name for name in others if name != entry.name]
            mean, spread = case.symbols.get(entry.name) or _symbols(entry, role, len(entries))
            updated = in_order(entries_of(case.updated.get(entry.name, {})))
            subjects.append(
                Subject(
                    entry,
                    role,
                    mean,
                    spread,
                    tuple(dict.fromkeys(context)),
                    tuple(updated),
                    case.coordinates.get(entry.name, ()),
                )
            )
    return subjects


def is_normal(law: Law | None) -> bool:
    return isinstance(law, Normal) or (isinstance(law, Elementwise) and law.normal)


def _symbols(entry: Entry, role: Role, among: int) -> tuple[str, str]:
    """A lone Gaussian gets the textbook's letters; anything else, its variable's name."""
    if among == 1 and role == "posterior" and isinstance(entry.law, Normal):
        return "m_N", "S_N"
    if among == 1 and role == "predictive" and is_normal(entry.law):
        return "predictive_mean", "sigma2_N"
    return entry.name, entry.name
