"""Draws as a netCDF file that ArviZ opens, and that `--trace` reads back."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from conjucheck.checks.subjects import Subject
from conjucheck.claims.draws import Draws

EXTENSIONS = (".nc",)


def write(draws: Draws, subjects: Sequence[Subject], path: Path) -> None:
    import xarray as xr

    chains, length = draws.layout
    places = {"chain": np.arange(chains), "draw": np.arange(length)}
    predicted = {subject.name for subject in subjects if subject.role == "predictive"}
    named = {subject.name: subject.coordinates for subject in subjects if subject.coordinates}
    groups: dict[str, dict[str, xr.DataArray]] = {}
    for name, values in draws.values.items():
        own = {
            f"{name}_dim_{axis}": np.array(named[name]) if name in named else np.arange(size)
            for axis, size in enumerate(values.shape[2:])
        }
        group = "predictions" if name in predicted else "posterior"
        groups.setdefault(group, {})[name] = xr.DataArray(values, coords=places | own)
    if draws.diverging is not None:
        groups["sample_stats"] = {"diverging": xr.DataArray(draws.diverging, coords=places)}
    tree = xr.DataTree.from_dict({group: xr.Dataset(own) for group, own in groups.items()})
    tree.to_netcdf(path, engine="h5netcdf")
