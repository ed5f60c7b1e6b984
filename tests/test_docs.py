"""The examples in the manual run, each page in a namespace and a folder of its own."""

import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from conjucheck import families, reference
from conjucheck.cli import app, main

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
SHELL = re.compile(r"^```sh\n(.*?)^```", re.MULTILINE | re.DOTALL)
# These take minutes or never end. They are parsed here, and run small in tests of their own.
LONG = re.compile(r"conjucheck (calibrate|compare --all|learn( --live)?\s*(#|$))")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=lambda p: p.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for block in BLOCK.findall(page.read_text()):
        exec(compile(block, page.name, "exec"), namespace)


def users_files():
    """What the commands take the reader to have."""
    rng = np.random.default_rng(0)
    x, z, noise = rng.uniform(1, 2, (3, 60))
    data = pd.DataFrame({"y": np.sin(4 * x) + noise, "x": x, "z": z, "group": list("abc") * 20})
    data.to_csv("data.csv", index=False)
    data.drop(columns="y")[:3].to_csv("new.csv", index=False)
    names = {"y": "body_mass_g", "x": "flipper_length_mm", "group": "species"}
    data.rename(columns=names).to_csv("penguins.csv", index=False)
    Path("notes.md").write_text(r"$w_{ML} = (\Phi^T \Phi)^{-1} \Phi^T t$")
    if "traces.md" in Path.cwd().name:
        line = families.example("line").make().posterior["w"]
        w = line.sample(4000, seed=rng).reshape(2, 2000, 2)
        trace = {"posterior": xr.Dataset({"w": (("chain", "draw", "weight"), w)})}
        xr.DataTree.from_dict(trace).to_netcdf("trace.nc")
        for chain, draws in enumerate(w, 1):
            pd.DataFrame(draws, columns=["w.1", "w.2"]).to_csv(f"output_{chain}.csv", index=False)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if SHELL.search(p.read_text())], ids=lambda p: p.name
)
def test_the_commands_run(page, tmp_path, monkeypatch, capsys):
    """A right trace is rejected less than once in 1,000."""
    (folder := tmp_path / page.name).mkdir()
    monkeypatch.chdir(folder)
    users_files()
    for line in "".join(SHELL.findall(page.read_text())).splitlines():
        program, *words = shlex.split(line, comments=True)
        if program == "make":
            assert f"\n{words[0]}:" in (ROOT / "Makefile").read_text()
        elif program in ("mkdir", "cp"):
            subprocess.run([program, *words], check=True)
        elif LONG.match(line):
            app.parse_args(words, exit_on_error=False)
        elif program != "pip":
            redirected = ">" in words
            status, output = main(words[:-2] if redirected else words), capsys.readouterr()
            # A class with an untouched starter in it is inconclusive.
            assert status == 0 or (status == 3 and "--key" in words), (line, output)
            if redirected:
                Path(words[-1]).write_text(output.out)


def test_the_readme_shows_real_output(capsys):
    command, *shown = re.findall(r"```console\n\$ (.*?)\n```", PAGES[0].read_text(), re.S)[0].split(
        "\n"
    )
    assert main(shlex.split(command)[1:]) == 1
    assert set(shown) <= set(capsys.readouterr().out.splitlines())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_is_that_of_the_family_records():
    assert (ROOT / "docs" / "reference.md").read_text() == reference.page(), "run: make reference"
