"""Find the submissions in a folder: each file in it, and each folder as a whole."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from conjucheck.classroom import ledger
from conjucheck.errors import InputError
from conjucheck.render.wording import printable

_LITTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Submission:
    name: str
    files: dict[str, Path]  # by their names within it


def find(folder: Path, ignored: Collection[Path]) -> list[Submission]:
    unwanted = {os.path.realpath(path) for path in ignored}

    def wanted(path: Path) -> bool:
        hidden = path.name.startswith(".") or path.name in _LITTER
        # A virtual environment that was handed in along with the work is no part of it.
        return not (
            hidden
            or ledger.is_ours(path)
            or os.path.realpath(path) in unwanted
            or _is_an_environment(path)
        )

    def within(root: Path) -> Iterator[Path]:
        for parent, folders, names in root.walk():
            folders[:] = sorted(name for name in folders if wanted(parent / name))
            yield from filter(wanted, (parent / name for name in sorted(names)))

    def submission(entry: Path) -> Submission:
        root, paths = (entry, within(entry)) if entry.is_dir() else (entry.parent, [entry])
        named = {printable(path.relative_to(root).as_posix()): path for path in paths}
        return Submission(printable(entry.name), named)

    try:
        entries = [folder] if folder.is_file() else sorted(filter(wanted, folder.iterdir()))
        found = list(map(submission, entries))
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None
    if not found:
        raise InputError(f"{folder} holds no submission: expected files, or a folder of each.")
    return found


def _is_an_environment(path: Path) -> bool:
    return os.path.isfile(path / "pyvenv.cfg")  # noqa: PTH113 - never raises
