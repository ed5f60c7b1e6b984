import json
import shutil

import numpy as np
import pandas as pd
import pytest
import xarray
from numpy.testing import assert_array_equal

import conjucheck
from conjucheck import families
from conjucheck.claims import trace_files
from conjucheck.claims.draws import Trace
from conjucheck.cli import main
from conjucheck.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore:Consolidated metadata")


@pytest.fixture(scope="module")
def line():
    return families.example("line").make()


@pytest.fixture(scope="module")
def sampled(line):
    import pymc

    return pymc.sample(
        1000, chains=4, cores=1, model=line.model, random_seed=1, nuts_sampler="pymc", quiet=True
    )


@pytest.fixture(scope="module")
def saved(sampled, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    w = sampled.posterior["w"].values
    tree = xarray.DataTree.from_dict(
        {
            "posterior": sampled.posterior.to_dataset().drop_attrs(),
            "warmup_posterior": xarray.Dataset({"w": (("chain", "draw"), np.zeros((4, 9)))}),
        }
    )
    sampled.to_netcdf(folder / "tree.nc")
    tree.posterior.to_dataset().transpose().to_netcdf(folder / "classic.nc", engine="scipy")
    tree.to_zarr(folder / "tree.zarr")
    tree.to_zarr(folder / "old.zarr", zarr_format=2)
    shutil.make_archive(folder / "store", "zip", folder / "tree.zarr")
    shutil.make_archive(folder / "folder", "zip", folder, "tree.zarr")
    np.savez(folder / "arrays.npz", w=w, unused=np.array([{}]))
    sampled.posterior["w"].to_dataframe().to_csv(folder / "long.csv")
    (folder / "stan").mkdir()
    (folder / "stan" / "run-stdout.txt").write_text("Iteration: 1 / 2000")
    for number, chain in zip((1, 2, 3, 10), w, strict=True):
        frame = pd.DataFrame(chain, columns=["w.1", "w.2"]).assign(divergent__=0)
        frame.to_csv(folder / "stan" / f"run_{number}.csv", index=False)
    return folder


@pytest.mark.parametrize(
    "name",
    [
        *("tree.nc", "classic.nc", "tree.zarr", "old.zarr", "store.zip", "folder.zip"),
        *("arrays.npz", "long.csv", "stan", "stan/run_*.csv"),
    ],
)
def test_a_real_trace_agrees_in_every_format(line, sampled, saved, name):
    assert_array_equal(Trace.of(saved / name).array("w", None), sampled.posterior["w"])
    assert conjucheck.compare(line.posterior, draws=str(saved / name)).verdict == "agrees"


def test_the_command_takes_several_files(saved, capsys):
    first, *rest = map(str, sorted((saved / "stan").glob("*.csv")))
    assert main(["compare", "line", "--json", "--trace", first, "--trace", *rest]) == 0
    chains = json.loads(capsys.readouterr().out)["chains"]
    assert (chains["sampler"], chains["chains"], chains["draws"]) == (None, 4, 1000)


def test_divergences_add_up_and_no_file_stays_open(tmp_path):
    flags = (("chain", "draw"), [[True, False, True]])
    groups = {"posterior": {"w": flags}, "sample_stats": {"diverging": flags}}
    tree = xarray.DataTree.from_dict({name: xarray.Dataset(g) for name, g in groups.items()})
    tree.to_netcdf(tmp_path / "a.nc")
    np.savez(tmp_path / "b.npz", w=[1, 2, 3], diverging=[0, 1, 0])
    trace = Trace.of(tmp_path)
    assert_array_equal(trace.array("w", None), [[1, 0, 1], [1, 2, 3]])
    assert trace.divergences == 3
    tree.to_netcdf(tmp_path / "a.nc")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "holds no netCDF"),
        ({"a.nc": "text"}, "Cannot read draws from .*a.nc"),
        ({"a.npz": "text"}, "a.npz'. File is not a zip file"),
        ({"a.csv": "w\n1\n2\n", "b.csv": "w\n1\n"}, "b.csv have chains of 2 and 1 draws"),
        ({"a.csv": "w\n1\n", "b.csv": "v\n1\n"}, "b.csv lacks the variable 'w'"),
        ({"a.csv": "w.1,w.2\n1,2\n", "b.csv": "w.1\n1\n"}, r"the shapes \[2\] and \[1\]"),
        ({"a.csv": "w[x],w[y]\n1,2\n", "b.csv": "w[y],w[x]\n2,1\n"}, "label the entries of w"),
    ],
)
def test_files_that_do_not_make_a_trace(tmp_path, files, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        Trace.of(tmp_path).array("w", None)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a.npy"], "has no variable names"),
        (["a.pkl"], "can run code"),
        (["a.cvs"], "Did you mean '.csv'"),
        (["b.csv"], "no such file"),
        (["a.csv", "*.csv"], "given twice"),
    ],
)
def test_paths_that_are_refused(tmp_path, names, message):
    for name in ("a.npy", "a.pkl", "a.cvs", "a.csv"):
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=message):
        Trace.of([tmp_path / name for name in names])


def test_an_array_of_objects_is_never_unpickled(saved):
    with pytest.raises(InputError, match="Object arrays cannot be loaded"):
        Trace.of(saved / "arrays.npz").array("unused", None)


@pytest.mark.parametrize("name", ["tree.nc", "tree.zarr", "arrays.npz"])
def test_a_variable_past_the_limit_is_refused(saved, monkeypatch, name):
    monkeypatch.setattr(trace_files, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="limit for a variable"):
        Trace.of(saved / name).array("w", None)
