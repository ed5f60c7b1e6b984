"""What conjucheck knows about one conjugate family."""

from collections.abc import Callable
from dataclasses import dataclass

from conjucheck.case import Case


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    make: Callable[[], Case]


@dataclass(frozen=True, kw_only=True)
class Family:
    name: str
    examples: tuple[Example, ...]
