"""What the notebook shows for one position of its controls."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

import pymc_models
from analytic import Gaussian, basis, evidence, regression
from conjucheck.arrays import Array
from conjucheck.comparing import compare
from conjucheck.lessons import canvas
from conjucheck.render import svg
from conjucheck.render.svg import REJECTED, SAMPLED
from conjucheck.report import Report

MOST_POINTS = 100
HEIGHT = 2.5  # of the chart, either side of zero
NOISE_PRECISION = 25.0  # of the simulated data
_CENTRES = np.linspace(-1, 1, 9)
BASES: dict[str, Callable[[Array], Array]] = {
    "Straight line": basis.linear,
    "Cubic": partial(basis.polynomial, degree=3),
    "Polynomial of degree 9": partial(basis.polynomial, degree=9),
    "Gaussian bumps": partial(basis.gaussian, centres=_CENTRES, width=0.2),
    "Sigmoids": partial(basis.sigmoid, centres=_CENTRES, width=0.1),
}
# Each browser tab has a thread. Neither matplotlib's style nor PyTensor's compiler can be shared.
_DRAWING, _SAMPLING = threading.Lock(), threading.Lock()


def truth(x: Array) -> Array:
    return np.sin(np.pi * x)


@dataclass(frozen=True, kw_only=True)
class Scene:
    alpha: float
    beta: float
    N: int
    basis: str
    added: Sequence[tuple[float, float]] = ()
    seed: int = 0

    @cached_property
    def points(self) -> tuple[Array, Array]:
        """The first N of one simulated data set, and then the student's own."""
        rng = np.random.default_rng(self.seed)
        x = rng.uniform(-1, 1, MOST_POINTS)
        t = truth(x) + rng.normal(scale=NOISE_PRECISION**-0.5, size=MOST_POINTS)
        own_x, own_t = np.reshape(self.added, (-1, 2)).T
        return np.append(x[: self.N], own_x), np.append(t[: self.N], own_t)

    @cached_property
    def _problem(self) -> tuple[Array, Array, Gaussian]:
        x, t = self.points
        Phi = BASES[self.basis](x)
        return Phi, t, Gaussian.isotropic(size=Phi.shape[1], precision=self.alpha)

    @cached_property
    def posterior(self) -> Gaussian:
        Phi, t, prior = self._problem
        return regression.posterior(Phi, t, prior=prior, noise_precision=self.beta)

    def numbers(self) -> str:
        Phi, t, prior = self._problem
        score = regression.log_evidence(Phi, t, prior=prior, noise_precision=self.beta)
        gamma = evidence.effective_parameters(Phi, prior=prior, noise_precision=self.beta)
        return canvas.signed(
            f"Points: **{len(t)}** · Log evidence: **{score:z.1f}** · "
            f"Effective parameters: **{gamma:.1f}** of {prior.size}"
        )

    def sample(self) -> tuple[Array, Report]:
        """PyMC's draws of the weights, and the verdict on the closed form from those draws."""
        with _SAMPLING:
            from pymc_models.sampling import Sampler
            from pymc_models.target import Target

            Phi, t, prior = self._problem
            model = pymc_models.regression.build(
                Phi,
                t,
                prior_mean=prior.mean,
                prior_covariance=prior.covariance,
                noise_precision=self.beta,
            )
            sampler = Sampler(Target(model), progress=False)
            draws = sampler.run("nutpie", chains=4, draws=2000, seed=self.seed).values
            claim = {"w": self.posterior}
            return draws["w"], compare(claim, model=model, draws=draws, seed=self.seed)

    def figure(self, pointer: tuple[float, float], draws: Array | None = None) -> str:
        """HTML. `pointer` is where the next point would go."""
        (x, t), grid = self.points, np.linspace(-1, 1, 120)
        Phi = BASES[self.basis](grid)
        with _DRAWING, svg.style():
            curve = canvas.curve_panel("The predictive band over the data.", grid, HEIGHT)
            predictive = regression.predictive(Phi, self.posterior, noise_precision=self.beta)
            canvas.band(curve, grid, predictive)
            canvas.dashed(curve, grid, truth(grid))
            canvas.data(curve, x[: self.N], t[: self.N])
            if self.added:
                curve.plot(x[self.N :], t[self.N :], "D", c=REJECTED, ms=5, label="yours", zorder=4)
            curve.plot(*pointer, "+", color=REJECTED, markersize=13, mew=1, zorder=4)

            names = ("intercept", "slope") if Phi.shape[1] == 2 else ("weight 0", "weight 1")
            plane = canvas.panel("The first two weights.", xlabel=names[0], ylabel=names[1])
            mean, covariance = self.posterior.mean[:2], self.posterior.covariance[:2, :2]
            canvas.ellipses(plane, Gaussian(mean=mean, covariance=covariance), "closed form")
            if draws is not None:
                canvas.sheaf(curve, grid, canvas.thinned(draws, 20) @ Phi.T, "PyMC", SAMPLED)
                canvas.cloud(plane, draws[..., :2], "PyMC")
            frame = canvas.exported(canvas.Frame((curve, plane)), prefix="live")
        return f'<div class="scene">{"".join(frame.panels)}</div>'
