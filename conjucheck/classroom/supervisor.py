"""The process that starts the jobs of `isolation`, and ends them. Job i lives in the folder ./i."""

import multiprocessing
import os
import pickle
import signal
import sys
import time
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from threading import Thread
from typing import Any

import msgspec

TASK, RESULT, ENDING = "task.pickle", "result.json", "ending.json"
MOST_MEMORY, LARGEST_FILE = 2 << 30, 256 << 20  # bytes
_GLANCE = 0.05  # seconds


def supervise(preload: str, count: int, abreast: int, seconds: float) -> None:
    forks = "forkserver" in multiprocessing.get_all_start_methods()
    context: Any = multiprocessing.get_context("forkserver" if forks else "spawn")
    if forks:
        context.set_forkserver_preload([preload])
    caller = Thread(target=os.read, args=(0, 1), daemon=True)  # ends when the caller does
    caller.start()
    waiting = [Path(str(index)).resolve() for index in reversed(range(count))]
    running: dict[BaseProcess, tuple[Path, float]] = {}
    try:
        while (waiting or running) and caller.is_alive():
            while waiting and len(running) < abreast:
                process = context.Process(target=_work, args=(job := waiting.pop(),))
                process.start()
                running[process] = job, time.monotonic() + seconds
            wait([process.sentinel for process in running], _GLANCE)
            for process, (job, deadline) in list(running.items()):
                if (status := process.exitcode) is not None or time.monotonic() > deadline:
                    del running[process]
                    _end(process)
                    job.mkdir(exist_ok=True)
                    (job / ENDING).write_bytes(msgspec.json.encode(status))
    finally:
        for process in running:
            _end(process)


def _end(process: BaseProcess) -> None:
    """Along with whatever it has started."""
    process.kill()
    if sys.platform != "win32" and process.pid:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.join()
    process.close()


def _work(job: Path) -> None:
    function, given = pickle.loads((job / TASK).read_bytes())
    (job / "files").mkdir()
    os.chdir(job / "files")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    _confine()
    (job / RESULT).write_bytes(msgspec.json.encode(function(given)))
    os._exit(0)  # without waiting for threads that were left running


def _confine() -> None:
    if sys.platform != "win32":
        import resource

        os.setsid()
        limits = {"DATA": MOST_MEMORY, "FSIZE": LARGEST_FILE, "CORE": 0}
        for name, most in limits.items():
            with suppress(ValueError, OSError):  # it is lower already, or the system has none
                resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (most, most))


if __name__ == "__main__":
    supervise(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), float(sys.argv[4]))
