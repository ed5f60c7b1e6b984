"""Where in the user's own code something happened."""

import inspect
import linecache
import textwrap
import tokenize
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

_MOST_LINES, _LONGEST = 40, 4000  # of a function, in a report


@dataclass(frozen=True)
class Place:
    file: str | None = None
    line: int | None = None

    def source(self) -> str:
        """The function that starts here, as it is written."""
        if not (self.file and self.line):
            return ""
        linecache.checkcache(self.file)
        lines = linecache.getlines(self.file)[self.line - 1 :][:_MOST_LINES]
        with suppress(tokenize.TokenError, SyntaxError):  # it was cut inside a bracket
            lines = inspect.getblock(lines)
        return textwrap.dedent("".join(lines)).rstrip()[:_LONGEST] + "\n"


def place_of(function: Callable[..., Any]) -> Place:
    code = getattr(inspect.unwrap(function), "__code__", None)
    ours = str(getattr(function, "__module__", "")).startswith("conjucheck.families")
    return Place(code.co_filename, code.co_firstlineno) if code and not ours else Place()


class UserCodeError(Exception):
    """The user's code raised. It becomes a finding at the last of their lines that ran."""

    def __init__(self, name: str, error: BaseException, origin: Place) -> None:
        text = str(error).strip().splitlines()
        super().__init__(type(error).__name__ + (f": {text[0]}" if text else ""))
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == origin.file]
        self.name = name
        self.place = Place(origin.file, lines[-1] if lines else origin.line)
