"""What the closed forms raise in place of a wrong answer."""


class InputError(ValueError):
    """An argument is not allowed. The message names it, its value and what is allowed."""


class RankDeficientError(InputError):
    """The design matrix has linearly dependent columns, so least squares has no one solution.

    Attributes:
        columns: Indices of all the columns that take part in a dependency.
        redundant: Those that are combinations of earlier ones. The rest have full rank.
    """

    def __init__(self, columns: tuple[int, ...], redundant: tuple[int, ...]) -> None:
        super().__init__(columns, redundant)
        self.columns = columns
        self.redundant = redundant

    def __str__(self) -> str:
        return (
            f"Phi must have linearly independent columns, but is rank deficient in columns "
            f"{list(self.columns)}; drop {list(self.redundant)}, add rows, or use a proper prior"
        )


class PerfectFitError(InputError):
    """The residuals are no more than rounding, so the data cannot tell the size of the noise."""

    def __str__(self) -> str:
        return (
            "t must not be an exact combination of Phi's columns, but the fit is perfect to "
            "rounding, so the noise has no proper posterior; use a proper prior or a known noise"
        )


class IndispensableRowError(InputError):
    """Without one row the posterior does not exist, so that row has no held-out predictive.

    Attributes:
        row: Its index.
        cause: What the fit to the other rows raises.
    """

    def __init__(self, row: int, cause: InputError) -> None:
        super().__init__(row, cause)
        self.row = row
        self.cause = cause

    def __str__(self) -> str:
        return f"point {self.row} has no predictive, since without it: {self.cause}"


class IllConditionedError(InputError):
    """The answer exists, but is beyond what twice the precision of float64 can resolve."""

    def __str__(self) -> str:
        return (
            "the design matrix and the prior are too ill conditioned, or too extreme in scale, "
            "to solve reliably; centre and rescale the inputs, or use a narrower prior"
        )
