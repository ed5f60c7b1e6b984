"""Run a study's replicates here, on joblib's processes or on Dask, with the same numbers."""

import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import batched
from typing import Any
from zlib import crc32

import joblib
import numpy as np
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from threadpoolctl import threadpool_limits

from conjucheck.errors import InputError

type Replicate[T, R] = Callable[[T, np.random.Generator], R]

PATIENCE = 10  # seconds, for a scheduler and for its first worker
_BATCHES, _LARGEST_BATCH = 40, 50
# A Dask worker has threads, which would share the BLAS limit and PyTensor's compiled functions.
_ALONE = threading.Lock()


@dataclass(frozen=True)
class Workers:
    seed: int
    jobs: int = 1
    client: Any = None  # of Dask

    def map[T, R](self, label: str, replicate: Replicate[T, R], tasks: Sequence[T]) -> list[R]:
        """Each task's generator follows from the seed, `label` and the task's place alone."""
        root = np.random.SeedSequence(self.seed, spawn_key=[crc32(label.encode())])
        size = min(len(tasks) // _BATCHES + 1, _LARGEST_BATCH)
        batches = list(batched(zip(tasks, root.spawn(len(tasks)), strict=True), size))
        results: list[R] = []
        with Progress(
            *Progress.get_default_columns(),
            MofNCompleteColumn(),
            console=Console(stderr=True),
            transient=True,
            disable=not sys.stderr.isatty(),
        ) as progress:
            bar = progress.add_task(label, total=len(tasks))
            for done in self._finished(replicate, batches):
                results += done
                progress.advance(bar, len(done))
        return results

    def _finished[T, R](self, replicate: Replicate[T, R], batches: list[Any]) -> Iterator[list[R]]:
        # joblib's Dask backend would keep the work at home where the cluster has one thread.
        if self.client is not None:
            futures = [self.client.submit(_run, replicate, b, pure=False) for b in batches]
            yield from (future.result() for future in futures)
        else:
            # joblib takes a compiler's memory for a leak, and restarts the worker. Nothing is lost.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
            parallel = joblib.Parallel(self.jobs, return_as="generator", batch_size=1)
            yield from parallel(joblib.delayed(_run)(replicate, batch) for batch in batches)


def _run[T, R](
    replicate: Replicate[T, R], batch: Sequence[tuple[T, np.random.SeedSequence]]
) -> list[R]:
    # The number of BLAS threads changes the order of sums, and so the last digits.
    with _ALONE, threadpool_limits(1):
        return [replicate(task, np.random.default_rng(seed)) for task, seed in batch]


@contextmanager
def started(seed: int, jobs: int | None, scheduler: str | None) -> Iterator[Workers]:
    if scheduler is None:
        yield Workers(seed, jobs or joblib.cpu_count())
        return
    if jobs is not None:
        raise InputError("Give jobs or scheduler, not both: a cluster has its own workers.")
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(f"scheduler must be an address, as in tcp://host:8786; got {scheduler!r}.")
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask: pip install '.[dask]' in a clone.") from None
    try:
        client = Client(scheduler, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {scheduler!r}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise InputError(f"The Dask scheduler at {scheduler!r} has no workers.") from None
        yield Workers(seed, client=client)
