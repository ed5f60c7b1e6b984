"""A PyMC model and its claimed posterior: `conjucheck check model.py`.

The upper bound of a uniform distribution has a Pareto posterior.
"""

import numpy as np
import pymc as pm
from scipy import stats

y = np.array([2.1, 6.4, 3.3, 5.2, 0.9])
shape, lowest = 3.0, 2.0

with pm.Model() as model:
    theta = pm.Pareto("theta", alpha=shape, m=lowest)
    pm.Uniform("y", lower=0, upper=theta, observed=y)

posterior = {"theta": stats.pareto(shape + len(y), scale=max(lowest, y.max()))}
