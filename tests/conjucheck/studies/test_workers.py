"""The numbers do not depend on who computes them."""

import socket
import sys

import pytest
from distributed import LocalCluster

import conjucheck
from conjucheck.studies import power, workers


def resolutions(seed=5, jobs=None, scheduler=None):
    with workers.started(seed, jobs, scheduler) as pool:
        return pool.map("test", power._stated, ["4 x 1,000"] * 6)


def cluster(n_workers):
    return LocalCluster(
        n_workers=n_workers,
        threads_per_worker=2,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


def test_any_workers_give_the_same_numbers():
    alone = resolutions(jobs=1)
    assert len(set(alone)) == 6
    assert resolutions(seed=6, jobs=1) != alone
    assert resolutions(jobs=2) == alone
    with cluster(2) as local:
        assert resolutions(scheduler=local.scheduler_address) == alone


def test_a_scheduler_that_is_not_there_or_has_no_workers(monkeypatch):
    monkeypatch.setattr(workers, "PATIENCE", 0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(conjucheck.InputError, match="Cannot reach"):
            resolutions(scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    with cluster(0) as local, pytest.raises(conjucheck.InputError, match="no workers"):
        resolutions(scheduler=local.scheduler_address)


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(conjucheck.InputError, match=r"\[dask\]"):
        resolutions(scheduler="never used")


def test_a_terminal_gets_a_progress_bar(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    resolutions(jobs=1)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    resolutions(jobs=1)
    assert "6/6" in capsys.readouterr().err
