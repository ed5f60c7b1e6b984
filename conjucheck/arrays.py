"""Array types that every layer uses, and the names of coordinates."""

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]
type Mask = NDArray[np.bool_]
type Shape = tuple[int, ...]
type Points = dict[str, Array]  # variable -> values; the first axis counts the points

EPSILON = float(np.finfo(float).eps)


def labels(name: str, shape: Shape) -> list[str]:
    """The names of a variable's coordinates, in row-major order."""
    if not shape:
        return [name]
    return [f"{name}[{','.join(map(str, index))}]" for index in np.ndindex(shape)]
