"""Which files a marking wrote, so that the next replaces those and none of the teacher's edits."""

from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from os import PathLike
from pathlib import Path

import msgspec

from conjucheck.errors import InputError
from conjucheck.render import files

_NAME, _FOLDER = ".written.json", "-feedback"


def feedback_folder(path: str | PathLike[str]) -> Path | None:
    file = Path(path).expanduser()
    return file.with_name(file.stem + _FOLDER) if file.suffix.lower() == ".csv" else None


def is_ours(path: Path) -> bool:
    """Whether this is an earlier table of marks, or its folder of feedback."""
    with suppress(OSError):
        return ((feedback_folder(path) or path) / _NAME).is_file()
    return False


def require_unedited(table: Path, folder: Path) -> None:
    for path, digest in _written(table, folder).items():
        if path.is_file() and _digest(path.read_bytes()) != digest:
            raise InputError(
                f"{path} has been edited since it was written, and would be replaced. Move it, or "
                "give the marks another name."
            )


def write(table: Path, folder: Path, text: str, pages: Mapping[str, str]) -> None:
    """The pages of submissions that are gone are removed."""
    before, contents = _written(table, folder), {**pages, "": text}
    # Forgotten first, so that a run that is cut short leaves nothing that looks edited.
    files.write(folder / _NAME, "{}")
    for path in before.keys() - {table, *(folder / name for name in pages)}:
        path.unlink(missing_ok=True)
    for name, content in contents.items():
        files.write(folder / name if name else table, content)
    digests = {name: _digest(content.encode()) for name, content in contents.items()}
    files.write(folder / _NAME, msgspec.json.encode(digests).decode())


def _written(table: Path, folder: Path) -> dict[Path, str]:
    """The table has the empty name."""
    with suppress(OSError, msgspec.DecodeError):
        digests = msgspec.json.decode((folder / _NAME).read_bytes(), type=dict[str, str])
        return {folder / Path(name).name if name else table: d for name, d in digests.items()}
    return {}


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
