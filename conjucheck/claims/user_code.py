"""Where in the user's own code something happened."""

import inspect
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Place:
    file: str | None = None
    line: int | None = None


def place_of(function: Callable[..., Any]) -> Place:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return Place(code.co_filename, code.co_firstlineno) if code else Place()


class UserCodeError(Exception):
    """The user's code raised. It becomes a finding at the last of their lines that ran."""

    def __init__(self, name: str, error: BaseException, origin: Place) -> None:
        text = str(error).strip().splitlines()
        super().__init__(type(error).__name__ + (f": {text[0]}" if text else ""))
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == origin.file]
        self.name = name
        self.place = Place(origin.file, lines[-1] if lines else origin.line)
