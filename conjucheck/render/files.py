"""Writing a report to a file: whole or not at all, in the format of its extension."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from conjucheck.errors import InputError, unknown
from conjucheck.results import Result

# Each module has `render`. Named, not imported, because some load matplotlib.
FORMATS = {
    ".html": "conjucheck.render.html",
    ".json": "conjucheck.render.json",
    ".md": "conjucheck.render.markdown",
    ".tex": "conjucheck.render.latex",
    ".xml": "conjucheck.render.junit",
    ".csv": "conjucheck.render.csv",
}


def check_destination(path: str | os.PathLike[str], extensions: Collection[str] = FORMATS) -> None:
    """Raise the `InputError` that saving to `path` would, and leave nothing behind."""
    _extension(path, extensions)
    with _writing(path) as target:
        if target.exists() and not target.is_file():
            raise OSError("It is a folder" if target.is_dir() else "It is not a regular file")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError("It is read-only")
        folder = next(parent for parent in target.parents if parent.exists())
        TemporaryFile(dir=folder).close()


def save(result: Result, path: str | os.PathLike[str]) -> None:
    check_destination(path)
    extension = _extension(path, FORMATS)
    renderer = import_module(FORMATS[extension])
    if extension != ".md":
        return write(path, renderer.render(result))
    text, figures = renderer.render(result, Path(path).stem)
    for name, figure in figures.items():  # first, so that no page points at a missing one
        write(Path(path).parent / name, figure)
    write(path, text)


def write(path: str | os.PathLike[str], text: str) -> None:
    content = text.encode()
    with drafted(path) as draft:
        draft.write_bytes(content)


@contextmanager
def drafted(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A file to write, which takes the place of `path` once it is whole."""
    with _writing(path) as target:
        target.parent.mkdir(parents=True, exist_ok=True)
        # An ordinary file in a temporary folder follows the umask; a temporary file is private.
        with TemporaryDirectory(dir=target.parent, prefix=".conjucheck-") as folder:
            draft = Path(folder, target.name)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


def _extension(path: str | os.PathLike[str], extensions: Collection[str]) -> str:
    extension = Path(path).suffix.lower()
    if extension not in extensions:
        cause = unknown("extension", extension, extensions)
        raise InputError(f"Cannot write to {os.fspath(path)!r}. {cause}")
    return extension


@contextmanager
def _writing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """The file behind `path`, links followed. A failure to write it is the input's fault."""
    try:
        yield Path(path).expanduser().resolve()
    except (OSError, RuntimeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot write to {os.fspath(path)!r}. {cause}.") from error
