"""`conjucheck compare` on long and on wide data: python tests/benchmarks/compare_scale.py"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

SIZES = ((100_000, 20), (1_000_000, 20), (5_000, 199))


def main():
    rng = np.random.default_rng()
    for rows, columns in SIZES:
        X = rng.normal(size=(rows, columns)) * 10 ** rng.uniform(-2, 2, columns)
        frame = pd.DataFrame(X, columns=[f"x{j}" for j in range(columns)])
        frame["y"] = X @ rng.normal(size=columns) + rng.normal(size=rows)
        with tempfile.TemporaryDirectory() as folder:
            frame.to_parquet(path := Path(folder) / "data.parquet")
            command = ["conjucheck", "compare", path, "--formula", "y ~ .", "--json"]
            start = time.perf_counter()
            run = subprocess.run([sys.executable, "-m", *command], capture_output=True)
        seconds, verdict = time.perf_counter() - start, json.loads(run.stdout)["verdict"]
        print(f"{rows:>9,} rows, {columns + 1:>3} weights: {verdict}, {seconds:.1f} s", flush=True)


if __name__ == "__main__":
    main()
