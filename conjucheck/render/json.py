"""A report as JSON, and back."""

import json
import os
from pathlib import Path

import msgspec

from conjucheck.errors import InputError
from conjucheck.render import grids
from conjucheck.results import FORMAT_VERSION, Result


class _Header(msgspec.Struct):
    format_version: int


def render(result: Result | dict[str, object]) -> str:
    # msgspec turns NaN into null; the standard library writes ASCII, which any stream can carry.
    plain = msgspec.json.decode(msgspec.json.encode(result, enc_hook=_plain))
    return json.dumps(plain, indent=2) + "\n"


def load[R: Result](path: str | os.PathLike[str], kind: type[R]) -> R:
    cannot = f"Cannot load a report from {os.fspath(path)!r}."
    try:
        content = Path(path).expanduser().read_bytes()
        version = msgspec.json.decode(content, type=_Header).format_version
        if version <= FORMAT_VERSION:
            return _with_sound_tables(msgspec.json.decode(content, type=kind))
    except OSError as error:
        raise InputError(f"{cannot} {error.strerror}.") from error
    except msgspec.ValidationError as error:
        raise InputError(f"{cannot} It is not a conjucheck report: {error}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{cannot} It is damaged, or was not saved as .json: {error}.") from error
    raise InputError(
        f"{cannot} Its format_version is {version}, and this release reads up to "
        f"{FORMAT_VERSION}. Upgrade conjucheck."
    )


def _with_sound_tables[R: Result](result: R) -> R:
    for table in [*result.tables, *(table for part in result.parts for table in part.tables)]:
        try:
            grids.lines(table)
        except (ValueError, TypeError) as error:
            raise msgspec.ValidationError(f"the table {table.title!r} is damaged") from error
    return result


def _plain(value: object) -> object:
    """Paths, and NumPy's arrays and scalars, which settings and plots may hold."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"A report holds plain data, not {type(value).__name__}.")
