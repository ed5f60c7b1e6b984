"""Draws in files: finding the files, reading each by its extension, and joining their chains."""

import glob
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZipFile

import numpy as np
import xarray

from conjucheck.claims.draws import Trace, divergences_in
from conjucheck.claims.tables import read_table
from conjucheck.claims.trace_tables import from_table
from conjucheck.errors import InputError, unknown, unreadable

MOST_BYTES = 400_000_000  # of one variable in one binary file, unpacked

_ZARR_MARKS = ("zarr.json", ".zgroup")
_PICKLE = "Loading a pickle can run code. Save the draws as .nc or .npz."
_REFUSED = {
    ".npy": "A .npy file has no variable names. Save it with numpy.savez(path, w=draws).",
    ".pkl": _PICKLE,
    ".pickle": _PICKLE,
}

type _Opener = Callable[[Path], AbstractContextManager[Any]]


def read(paths: Sequence[str | os.PathLike[str]]) -> Trace:
    files: dict[str, Path] = {}
    for path in paths:
        with _reading(path):
            found = _find(path)
        for file in found:
            if files.setdefault(os.path.realpath(file), file) is not file:
                raise InputError(f"{file} is given twice, and its draws would count double.")
    parts = []
    for file in files.values():
        with _reading(file):
            parts.append(_reader(file)(file))
    if len(parts) == 1:
        return parts[0]
    names = dict.fromkeys(name for part in parts for name in part.variables)
    return Trace(
        {name: partial(_joined, parts, name) for name in names},
        sum(part.divergences for part in parts),
        f"{parts[0].source} and {len(parts) - 1} more",
    )


def _find(given: str | os.PathLike[str]) -> list[Path]:
    if not os.fspath(given):
        raise OSError("The path is empty")
    path = Path(given).expanduser()
    if not path.exists():
        found = [Path(match) for match in glob.glob(str(path))]  # noqa: PTH207 (it may be absolute)
        if not found:
            raise OSError("There is no such file")
    elif path.is_dir() and not _is_zarr(path):
        # Not .txt: Stan's interfaces leave their logs beside the draws.
        found = [
            file
            for file in path.iterdir()
            if file.suffix.lower() in _READERS.keys() - {".txt"} and not file.name.startswith(".")
        ]
        if not found:
            raise OSError("The folder holds no netCDF, zarr, npz, CSV or TSV file")
    else:
        return [path]
    return sorted(found, key=lambda file: re.sub(r"\d+", lambda m: m[0].zfill(20), str(file)))


def _is_zarr(path: Path) -> bool:
    return any((path / mark).is_file() for mark in _ZARR_MARKS)


def _reader(path: Path) -> Callable[[Path], Trace]:
    extension = ".zarr" if _is_zarr(path) else path.suffix.lower()
    if extension in _REFUSED:
        raise OSError(_REFUSED[extension])
    if not (path.is_file() or _is_zarr(path)):
        raise OSError("It is not a regular file")
    if extension not in _READERS:
        raise OSError(str(unknown("extension", extension, _READERS)))
    return _READERS[extension]


def _reading(path: str | os.PathLike[str]) -> AbstractContextManager[None]:
    return unreadable(f"draws from {os.fspath(path)!r}")


def _limit(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise OSError(
            f"{name} takes {size / 1e6:,.0f} MB, and the limit for a variable is "
            f"{MOST_BYTES / 1e6:,.0f} MB. Thin the draws"
        )


def _tree(opener: _Opener, path: Path) -> Trace:
    """The file is opened anew for each variable, so that no lock on it is left behind."""

    def load(name: str) -> Any:
        with _reading(path), opener(path) as tree:
            stored = Trace.of(tree).load(name)
            _limit(name, stored.nbytes)
            return stored.load()

    with opener(path) as tree:
        try:
            listed = Trace.of(tree)
        except InputError as error:
            raise OSError(str(error)) from None
    return Trace({n: partial(load, n) for n in listed.variables}, listed.divergences, str(path))


def _netcdf(path: Path) -> Any:
    with path.open("rb") as file:
        classic = file.read(3) == b"CDF"
    if classic:  # netCDF 3, which has no groups
        return xarray.open_dataset(path, engine="scipy", decode_times=False)
    return xarray.open_datatree(path, engine="h5netcdf", decode_times=False)


@contextmanager
def _zarr(path: Path) -> Iterator[Any]:
    from zarr.storage import LocalStore, ZipStore

    group = None
    if path.is_file():  # a zip of the store, or of the folder that holds it
        with ZipFile(path) as archive:
            marks = [p for p in map(PurePosixPath, archive.namelist()) if p.name in _ZARR_MARKS]
        if not marks:
            raise OSError("The archive holds no zarr store")
        group = "/".join(min(marks, key=lambda mark: len(mark.parts)).parts[:-1]) or None
    store: Any = ZipStore(path, mode="r") if path.is_file() else LocalStore(path, read_only=True)
    with (
        store,
        xarray.open_datatree(
            store, engine="zarr", group=group, consolidated=False, decode_times=False
        ) as tree,
    ):
        yield tree


def _npz(path: Path) -> Trace:
    def load(name: str) -> Any:
        with _reading(path), np.load(path, allow_pickle=False) as archive:
            _limit(name, sizes[name])
            return archive[name]

    with ZipFile(path) as archive:
        sizes = {item.filename.removesuffix(".npy"): item.file_size for item in archive.infolist()}
    statistics = {name: load(name) for name in sizes.keys() & {"diverging"}}
    return Trace({n: partial(load, n) for n in sizes}, divergences_in(statistics), str(path))


def _text(path: Path) -> Trace:
    return from_table(read_table(path))


def _joined(parts: Sequence[Trace], name: str) -> Any:
    """The chains of all the files, which must match in everything else."""
    arrays, outlines = [], []
    for part in parts:
        if name not in part.variables:
            raise InputError(f"{part.source} lacks the variable {name!r}, which other files have.")
        stored = part.load(name)
        arrays.append(Trace({name: stored}, source=part.source).array(name, None))
        dims = [dim for dim in getattr(stored, "dims", ()) if dim not in ("chain", "draw")]
        labels = [stored[dim].values.tolist() for dim in dims]
        # Counting from 0 and counting from 1 come to the same.
        outlines.append([a for a in labels if a != list(range(a[0] == 1, len(a) + (a[0] == 1)))])
        both = f"{parts[0].source} and {part.source}"
        (_, length, *shape), (_, own_length, *own_shape) = arrays[0].shape, arrays[-1].shape
        if own_length != length:
            raise InputError(
                f"{both} have chains of {length:,} and {own_length:,} draws of {name}. Chains must "
                "be of one length; an array needs a chain axis, even for one chain."
            )
        if own_shape != shape:
            raise InputError(f"{both} give {name} the shapes {shape} and {own_shape}.")
        if outlines[-1] != outlines[0]:
            raise InputError(
                f"{both} label the entries of {name} differently: "
                f"{outlines[0]!r:.80} and {outlines[-1]!r:.80}."
            )
    return np.concatenate(arrays)


_READERS: dict[str, Callable[[Path], Trace]] = {
    **dict.fromkeys((".nc", ".nc4", ".netcdf", ".h5"), partial(_tree, _netcdf)),
    **dict.fromkeys((".zarr", ".zip"), partial(_tree, _zarr)),
    ".npz": _npz,
    **dict.fromkeys((".csv", ".tsv", ".txt"), _text),
}
