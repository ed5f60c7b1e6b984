"""The one array type of the package."""

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]


def read_only(array: Array) -> Array:
    """Lock an array that no caller holds, and return it."""
    array.setflags(write=False)
    return array
