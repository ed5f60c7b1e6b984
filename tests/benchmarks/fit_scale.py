"""`conjucheck fit` on large Parquet files, beside pandas and statsmodels.

    python tests/benchmarks/fit_scale.py [ROWS]    # default 10,000,000, which takes 1.7 GB of disk

Each figure is of a whole process, imports included, run once.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

COLUMNS = 20

# In a process of its own: a child's peak memory starts from its parent's.
WRITE = f"""
import sys, numpy as np, pyarrow as pa, pyarrow.parquet as pq
path, rows, rng = sys.argv[1], int(sys.argv[2]), np.random.default_rng(0)
names = [f"x{{j}}" for j in range({COLUMNS})] + ["y"]
with pq.ParquetWriter(path, pa.schema([(name, pa.float64()) for name in names])) as file:
    for start in range(0, rows, 1_000_000):
        X = rng.normal(size=({COLUMNS}, min(1_000_000, rows - start)))
        y = 1 + np.linspace(-1, 1, {COLUMNS}) @ X + rng.normal(size=X.shape[1])
        file.write_table(pa.table([*X, y], names=names))
"""
PEER = """
import json, sys, pandas as pd, statsmodels.api as sm
frame = pd.read_parquet(sys.argv[1])
y = frame.pop("y")
fit = sm.OLS(y, sm.add_constant(frame)).fit()
print(json.dumps({"mean": fit.params.tolist(), "std_error": fit.bse.tolist()}))
"""


def measure(label, *arguments):
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, label
    cost = {
        "wall s": time.perf_counter() - start,
        "CPU s": usage.ru_utime + usage.ru_stime,
        "peak MB": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6,
    }
    print(f"{label}: " + ", ".join(f"{value:.1f} {unit}" for unit, value in cost.items()))
    return cost, json.loads(output)


def ratios(label, top, bottom):
    print(f"{label}: " + ", ".join(f"{k.split()[0]} x{top[k] / bottom[k]:.2f}" for k in top))


def main(rows):
    with TemporaryDirectory() as folder:
        path, costs = str(Path(folder, "data.parquet")), []
        for N in (rows // 10, rows):
            subprocess.run([sys.executable, "-c", WRITE, path, str(N)], check=True)
            command = ("-m", "conjucheck", "fit", path, "--formula", "y ~ .", "--json")
            cost, ours = measure(f"fit, {N:,} x {COLUMNS}", *command)
            costs.append(cost)
            if rows > N:
                peer, theirs = measure("pandas and statsmodels, the same", "-c", PEER, path)
                ratios("fit over the peer", cost, peer)
                pairs = [
                    pair for key in theirs for pair in zip(ours[key], theirs[key], strict=True)
                ]
                print(f"largest relative difference: {max(abs(a / b - 1) for a, b in pairs):.0e}")
        ratios("ten times the rows", costs[1], costs[0])


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000)
