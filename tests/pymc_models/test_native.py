"""Stored machine code gives the density of nutpie's own compiler, and never a stale one."""

import subprocess
import sys

import numpy as np
import pymc as pm
import pytensor.tensor as pt
import pytest
from pytensor.graph.traversal import toposort

from pymc_models import native
from pymc_models.batches import python_function
from pymc_models.kernel import Kernel
from pymc_models.nuts import Nuts
from pymc_models.products import Product
from pymc_models.target import Target

Y = np.array([0.3, 1.9, 0.8])


def model(rate=3.0, data=Y, link=pt.exp, noise=pm.Normal):
    with pm.Model() as made:
        tau = pm.Gamma("tau", alpha=2, beta=rate, initval=1.0)
        noise("y", link(pm.Normal("mu")), 1 / tau, observed=data)
    return Target(made)


def run(target):
    return Nuts(target).run(draws=50, tune=50, chains=2, seed=1, target_accept=0.8)


def test_the_density_is_that_of_nutpies_public_path():
    import nutpie

    target = model()
    public = nutpie.compile_pymc_model(target.model).logp_func
    ours = run(target)
    points = np.stack([np.log(ours.values["tau"]), ours.values["mu"]], axis=-1).reshape(-1, 2)
    assert ours.logp.ravel() == pytest.approx(
        [float(public(point)[0]) for point in points], rel=1e-12
    )


def test_new_arrays_keep_the_fingerprint_and_any_edit_changes_it():
    class Own(pt.elemwise.Elemwise):
        pass

    edits = [{}, {"rate": 3.000001}, {"link": pt.expm1}, {"noise": pm.Laplace}, {"data": Y[:2]}]
    prints = [Kernel(model(**edit)).fingerprint for edit in edits]
    assert len(set(prints) - {None}) == len(edits)
    assert Kernel(model(data=Y + 1)).fingerprint == prints[0]
    assert Kernel(model(link=Own(pt.exp.scalar_op))).fingerprint is None


def test_shared_code_reads_each_models_own_data():
    near, far = (run(model(data=Y + shift)).values["mu"].mean() for shift in (20, 400))
    assert np.exp([near, far]) == pytest.approx([21, 401], rel=0.5)


def test_stored_code_gives_the_same_draws_and_is_rebuilt_when_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(native, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(native, "_loaded", {})
    expected = repr(float(run(model()).logp.sum()))
    stored = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert len(stored) == 2
    damaged = min(stored, key=lambda path: len(stored[path]))
    damaged.write_bytes(stored[damaged][:-9] + bytes(9))
    code = (
        f"import pathlib; from {__name__} import *;"
        f"native.cache_folder = lambda: pathlib.Path({str(tmp_path)!r});"
        "Kernel.graph = None; print(repr(float(run(model()).logp.sum())))"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.strip() == expected, result.stderr
    assert damaged.read_bytes() != stored[damaged][:-9] + bytes(9)


def test_products_leave_the_density_and_its_gradient_as_they_were():
    rng = np.random.default_rng(0)
    A, L = rng.normal(size=(5, 3)), np.tril(rng.normal(size=(3, 3)), -1) + np.diag([1, 2, 0.5])
    with pm.Model() as made:
        w = pm.MvNormal("w", [1.0, 0.0, -2.0], chol=L)
        pm.Normal("y", A @ w + pt.tanh(pt.dot(A * 2, w)) + w @ A.T, observed=rng.normal(size=5))
    kernel, point = Kernel(Target(made)), rng.normal(size=3)
    inputs, outputs = kernel.graph()
    assert sum(isinstance(node.op, Product) for node in toposort(outputs)) >= 6
    logp, gradient = python_function(inputs, outputs)(point, *kernel.data())
    public = {"mode": "FAST_COMPILE"}
    assert logp == pytest.approx(made.compile_logp(**public)({"w": point}), rel=1e-12)
    assert gradient == pytest.approx(made.compile_dlogp(**public)({"w": point}), rel=1e-12)
    compiled = run(Target(made))
    last = {"w": compiled.values["w"][0, -1]}
    assert compiled.logp[0, -1] == pytest.approx(made.compile_logp(**public)(last), rel=1e-12)
