"""`--basis KIND:SIZE`: each numeric term becomes several basis functions of itself."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from analytic import basis
from analytic.arrays import Array
from conjucheck.errors import InputError, unknown

KINDS = ("polynomial", "gaussian", "sigmoid")


@dataclass(frozen=True)
class Basis:
    kind: str
    size: int
    only: str | None = None  # the one term to expand

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(r"(\w+):([0-9]{1,9})(?::(.+))?", str(text).strip())
        if not match:
            raise InputError(
                f"The basis must be a kind ({', '.join(KINDS)}) and a whole number, "
                f"such as polynomial:3 or gaussian:9, got {text!r}."
            )
        kind, size, only = match.groups()
        if kind not in KINDS:
            raise unknown("basis", kind, KINDS)
        if kind != "polynomial" and not int(size):
            raise InputError(f"A {kind} basis needs at least one function, got {text!r}.")
        return cls(kind, int(size), only)

    def names(self, term: str) -> list[str]:
        orders = range(1, self.size + 1)
        if self.kind == "polynomial":
            return [f"{term}^{k}" if k > 1 else term for k in orders]
        return [f"{self.kind}({term})[{k}]" for k in orders]

    def expand(self, x: Array, span: tuple[float, float]) -> tuple[Array, Array | None]:
        """The columns for x, whose training values cover `span`, and what rounding took."""
        if not self.size:
            return np.empty((len(x), 0)), None
        if self.kind == "polynomial":
            return (
                basis.polynomial(x, degree=self.size, bias=False),
                basis.polynomial_low(x, degree=self.size, bias=False),
            )
        centres, width = self._layout(span)
        function = basis.gaussian if self.kind == "gaussian" else basis.sigmoid
        return function(x, centres=centres, width=width, bias=False), None

    def describe(self, term: str, span: tuple[float, float]) -> str:
        if self.kind == "polynomial":
            return f"{term} enters as a polynomial of degree {self.size}."
        centres, width = self._layout(span)
        return (
            f"{term} enters as {self.size} {self.kind} functions of width {width:.6g}, "
            f"centred evenly from {centres[0]:.6g} to {centres[-1]:.6g}."
        )

    def _layout(self, span: tuple[float, float]) -> tuple[Array, float]:
        """Centres and a width in the proportions of PRML's figure 3.1."""
        centres = np.linspace(*span, self.size) if self.size > 1 else np.array([sum(span) / 2])
        spacing = (span[1] - span[0]) / max(self.size - 1, 1)
        return centres, spacing if self.kind == "gaussian" else spacing / 2
