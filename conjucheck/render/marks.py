"""What the figures share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from conjucheck.arrays import Array
from conjucheck.render import wording


@dataclass(frozen=True)
class Words:
    caption: str
    alt: str


def arrays(data: Mapping[str, Any], *keys: str) -> list[Array]:
    """`None` becomes NaN, which is not drawn. A run without draws may leave their keys out."""
    return [np.array(data.get(key, ()), dtype=float) for key in keys]


def label(text: str, longest: int = 36) -> str:
    """One line that leaves room for the plot. A name's end often holds its index, so it stays."""
    line = " ".join(wording.printable(text).split())
    return line if len(line) <= longest else f"{line[: longest - 7]}…{line[-6:]}"
