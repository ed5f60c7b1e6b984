"""The one error that means "the input is at fault"."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the argument, the value and what is allowed."""


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known name that `name` most resembles, letter case aside."""
    folded = {option.casefold(): option for option in known}
    matches = get_close_matches(name.casefold(), folded, n=1, cutoff=cutoff)
    return folded[matches[0]] if matches else None


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`."""
    options = list(known)
    guess = nearest(str(name), options)
    suggestion = f" Did you mean {guess!r}?" if guess else ""
    return InputError(f"Unknown {what} {name!r}.{suggestion} Choose from: {', '.join(options)}.")
