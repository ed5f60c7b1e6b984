"""The sample reports: `make reports`."""

import shutil
import sys
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from conjucheck import checking, comparing, families, templates
from conjucheck.report import Report

_CHAINS, _DRAWS = 4, 8000


def _comparison() -> Report:
    return replace(comparing.compare_example(), command="conjucheck compare")


def _derivation() -> Report:
    """The starter file, with the noise left out of the predictive variance."""
    right = templates.template("derivation")
    with TemporaryDirectory() as folder, chdir(folder):
        Path("derivation.py").write_text(right.replace("1 / beta + ", ""), encoding="utf-8")
        return replace(checking.check("derivation.py"), command="conjucheck check derivation.py")


def _sampler() -> Report:
    """A sampler that multiplies by the wrong side of a Cholesky factor."""
    faults = families.family(families.DEFAULT_FAMILY).sampler_faults
    fault = next(each for each in faults if "Cholesky" in each.slip)
    case, rng = fault.make(), np.random.default_rng(0)
    right = case.posterior["w"].sample(_CHAINS * _DRAWS, seed=rng).reshape(_CHAINS, _DRAWS, -1)
    draws = {"w": fault.spoil(right, case, rng)}
    report = comparing.compare(case.posterior, model=case.model, draws=draws)
    return replace(report, title=f"A sampler in which {fault.slip}")


def _families() -> Report:
    return replace(comparing.compare_all(), command="conjucheck compare --all")


PAGES = {
    "comparison": _comparison,
    "derivation": _derivation,
    "sampler": _sampler,
    "families": _families,
}


def write(folder: Path) -> None:
    for name, make in PAGES.items():
        report = make()
        shutil.rmtree(folder / f"{name}-figures", ignore_errors=True)
        report.save(folder / f"{name}.md")
        print(f"{name}: {report.verdict}")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
