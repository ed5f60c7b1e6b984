"""The course's folder, in which only the course's own untouched files are ever replaced."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from conjucheck.errors import InputError
from conjucheck.render import files

_STAMP = "<!-- Written by conjucheck learn: "


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise InputError(f"folder must be the path of a folder; got {path!r}.")
        self.path = Path(os.path.expanduser(path))  # noqa: PTH111 (Path's raises on a bad ~name)

    def holds(self, name: str) -> bool:
        """Whether this is a file that the course wrote, edited since or not."""
        return _STAMP in self._text(name)

    def check(self, names: Iterable[str]) -> None:
        for name in names:
            path = self.path / name
            files.check_destination(path, (".html", ".svg"))
            text = self._text(name)
            if os.path.lexists(path) and text != _stamped(text.rpartition(_STAMP)[0]):
                cause = "has been edited" if self.holds(name) else "is not part of a course"
                raise InputError(
                    f"{path} {cause}, and would be replaced. Move it, or choose another folder."
                )

    def write(self, contents: Mapping[str, str]) -> tuple[Path, ...]:
        self.check(contents)
        for name, text in contents.items():
            files.write(self.path / name, _stamped(text))
        return tuple(self.path / name for name in contents)

    def _text(self, name: str) -> str:
        path = self.path / name
        try:
            return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
        except OSError:
            return ""


def _stamped(text: str) -> str:
    return f"{text}{_STAMP}{hashlib.sha256(text.encode()).hexdigest()[:16]} -->\n"
