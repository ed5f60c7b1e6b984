"""The one error that means "the input is at fault"."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the argument, the value and what is allowed."""


@contextmanager
def unreadable(what: str) -> Iterator[None]:
    """Whatever fails inside is the file's fault: libraries fail on a damaged one in many ways."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(getattr(error, "strerror", None) or error).rstrip(".")
        raise InputError(f"Cannot read {what}. {cause}.") from error


def nearest(
    name: str, known: Iterable[str], cutoff: float = 0.6, aliases: Mapping[str, str] | None = None
) -> str | None:
    """The known name that `name` most resembles or is an alias of, case and underscores aside."""

    def folded(text: str) -> str:
        return text.casefold().replace("_", "")

    meanings = {**(aliases or {}), **{option: option for option in known}}
    if name in meanings:
        return meanings[name]
    options = {folded(text): meaning for text, meaning in meanings.items()}
    matches = get_close_matches(folded(name), options, n=1, cutoff=cutoff)
    return options[matches[0]] if matches else None


def unknown(
    what: str, name: str, known: Iterable[str], aliases: Mapping[str, str] | None = None
) -> InputError:
    """The error for a name that is not among `known`."""
    options = list(known)
    guess = nearest(str(name), options, aliases=aliases)
    suggestion = f" Did you mean {guess!r}?" if guess else ""
    return InputError(f"Unknown {what} {name!r}.{suggestion} Choose from: {', '.join(options)}.")
