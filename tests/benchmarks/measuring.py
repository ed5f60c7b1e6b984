"""Time and peak memory, of a process or of a call."""

import os
import subprocess
import sys
import tempfile
import time
import timeit
import tracemalloc
from typing import NamedTuple

import numpy as np

COMMAND = (sys.executable, "-m", "conjucheck")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str = ""


def process(*words, cold=False, statuses=(0,)):
    """With `cold`, no compiled code is at hand."""
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile("w+") as output:
        empty = {"PYTENSOR_FLAGS": f"base_compiledir={cache}", "NUMBA_CACHE_DIR": cache}
        start = time.perf_counter()
        child = subprocess.Popen(
            map(str, words), stdout=output, env=os.environ | (empty if cold else {})
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    assert child.returncode in statuses, (words, text)
    return Cost(seconds, usage.ru_maxrss / 1024, text)


def in_turn(*jobs, repeats=5):
    """The median cost of each job. They alternate, so that a busy spell slows all alike."""
    runs = zip(*([job() for job in jobs] for _ in range(repeats)), strict=True)
    return [sorted(costs)[repeats // 2] for costs in runs]


def call(function, budget=1.0):
    """The median of as many calls as fit the budget, and the memory that one allocates."""
    once = timeit.timeit(function, number=1)
    times = timeit.repeat(function, number=1, repeat=int(np.clip(budget / once, 3, 5000)))
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Cost(float(np.median(times)), peak / 2**20)
