"""Call a function on many inputs, each in a process of its own, under a time limit.

This contains accidents. It is no sandbox.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from joblib import cpu_count

from conjucheck.classroom import supervisor
from conjucheck.classroom.supervisor import ENDING, RESULT, TASK

_ENVIRONMENT = {
    "MPLBACKEND": "agg",  # a plot must not wait for its window to be closed
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
}


@dataclass(frozen=True)
class Stopped:
    """The call gave no result."""

    status: int | None  # of its process; None if its time ran out


def each[T, R](
    function: Callable[[T], R], inputs: Sequence[T], kind: type[R], *, preload: str, seconds: float
) -> list[R | Stopped]:
    """Results come back as JSON of the type `kind`. The module `preload` is imported only once."""
    with TemporaryDirectory(prefix="conjucheck-", ignore_cleanup_errors=True) as scratch:
        jobs = [Path(scratch, str(index)) for index in range(len(inputs))]
        for job, given in zip(jobs, inputs, strict=True):
            job.mkdir()
            (job / TASK).write_bytes(pickle.dumps((function, given)))
        _supervise(scratch, preload, len(jobs), cpu_count(), seconds)
        return [_outcome(job, kind) for job in jobs]


def _supervise(scratch: str, *arguments: object) -> None:
    # multiprocessing, used from here, would run the caller's script again in every child.
    command = [sys.executable, "-m", supervisor.__name__, *map(str, arguments)]
    path = os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path if _is_safe(entry))
    with subprocess.Popen(
        command,
        cwd=scratch,
        env=os.environ | _ENVIRONMENT | {"PYTHONPATH": path},
        stdin=subprocess.PIPE,  # closed on the way out, also at Ctrl-C, which tells it to stop
        start_new_session=True,
    ) as process:
        try:
            process.wait()
        except KeyboardInterrupt:
            process.communicate()
            raise
    if process.returncode:
        raise RuntimeError(f"The supervising process ended with status {process.returncode}.")


def _is_safe(entry: str) -> bool:
    """The current folder may be that of the students' files, unless this package is in it."""
    return Path(entry).resolve() != Path.cwd() or Path(__file__).parents[2] == Path.cwd()


def _outcome[R](job: Path, kind: type[R]) -> R | Stopped:
    try:
        return msgspec.json.decode((job / RESULT).read_bytes(), type=kind)
    except (OSError, msgspec.DecodeError):
        return Stopped(msgspec.json.decode((job / ENDING).read_bytes()))
