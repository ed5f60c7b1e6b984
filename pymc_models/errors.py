"""What can go wrong on the PyMC side."""


class InputError(ValueError):
    """Bad input. The message names the argument, the value and what is allowed."""


class SamplerError(RuntimeError):
    """The sampler stopped without draws."""


def first_line(error: BaseException) -> str:
    """PyTensor appends pages of graph to its errors; the cause comes first."""
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__
