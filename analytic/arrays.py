"""The one array type of the package, and the means to keep it read-only."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]


def read_only(array: Array) -> Array:
    """Lock an array that no caller holds, and return it."""
    array.setflags(write=False)
    return array


class Locked:
    """A frozen dataclass whose `__post_init__` makes its arrays read-only."""

    def __post_init__(self) -> None:
        raise NotImplementedError

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Arrays come out of a pickle writable.
        vars(self).update(state)
        self.__post_init__()
