"""A family's example and its model faults, from the inputs of one problem."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from conjucheck.case import Case
from conjucheck.claims.symbols import Symbols, Values
from conjucheck.families.record import Example, ModelFault


@dataclass(frozen=True)
class Worked:
    symbols: Symbols
    cases: Callable[[Values], tuple[Case, ...]]
    inputs: Mapping[str, Any]

    def example(self, name: str, title: str, description: str) -> Example:
        return Example(name, title, lambda: replace(self._case(), description=description))

    def fault(self, slip: str, named: str, **wrong: Any) -> ModelFault:
        """The right posterior, beside a twin that is given the `wrong` inputs."""
        return ModelFault(
            slip,
            named,
            lambda: Case(model=self._case(**wrong).model, posterior=self._case().posterior),
        )

    def rate_as_scale(self) -> ModelFault:
        """For a family with a Gamma prior of rate b_0."""
        slip = "the Gamma's rate is passed as a scale"
        return self.fault(slip, "rate and scale", b_0=1 / self.inputs["b_0"])

    def _case(self, **changed: Any) -> Case:
        return self.cases(Values(self.symbols, {**self.inputs, **changed}))[0]
