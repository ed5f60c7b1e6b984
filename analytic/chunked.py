"""Regression on more rows than memory holds: the same solver, reading them anew on each pass."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from numpy.typing import ArrayLike

from analytic import cross_validation, evidence, unknown_noise, validate
from analytic.gaussian import Gaussian
from analytic.numerics import solver
from analytic.numerics.rows import Rows, Stream, one_blas_thread
from analytic.unknown_noise import NormalGamma

type Chunk = tuple[ArrayLike, ArrayLike, ArrayLike | None]


class Chunked:
    """N rows of M columns. Each call of `read` yields them all, as chunks (Phi, t, Phi_low)."""

    def __init__(self, read: Callable[[], Iterable[Chunk]], *, rows: int, columns: int) -> None:
        def checked() -> Iterator[Rows]:
            for chunk in read():
                with one_blas_thread():  # waking the others costs more than this check
                    rows = validate.data(*chunk, columns=columns)
                yield rows

        N = validate.integer("rows", rows, minimum=1)
        self._stream = Stream(checked, (N, validate.integer("columns", columns, minimum=1), 1))

    def known_noise(self, prior: Gaussian | Literal["flat"], noise_precision: float) -> Gaussian:
        """`regression.posterior`, or `regression.flat_posterior`."""
        start = None if prior == "flat" else validate.instance("prior", prior, Gaussian).estimate
        return Gaussian.from_estimate(solver.solve(self._noisy(noise_precision), start))

    def unknown_noise(self, prior: unknown_noise.Prior) -> NormalGamma:
        """`unknown_noise.posterior`."""
        unknown_noise.width(prior)
        return unknown_noise.from_rows(self._stream, prior)

    def log_evidence(self, prior: Gaussian, posterior: Gaussian, noise_precision: float) -> float:
        """`regression.log_evidence`, in one pass, given the posterior under that prior."""
        return solver.log_evidence(self._noisy(noise_precision), prior.estimate, posterior.estimate)

    def maximise_evidence(
        self, *, prior_precision: float | None = None, noise_precision: float | None = None
    ) -> evidence.Maximum:
        """`evidence.maximise`."""
        return evidence.from_rows(self._stream, prior_precision, noise_precision)

    def leave_one_out(
        self,
        prior: cross_validation.Prior,
        posterior: Gaussian | NormalGamma,
        noise_precision: float | None = None,
    ) -> cross_validation.Score:
        """The sums of `cross_validation.leave_one_out`, given the posterior under that prior."""
        data = self._stream if noise_precision is None else self._noisy(noise_precision)
        return cross_validation.score(data, prior, posterior)

    def _noisy(self, precision: float) -> Stream:
        return self._stream._replace(precision=validate.positive("noise_precision", precision))
