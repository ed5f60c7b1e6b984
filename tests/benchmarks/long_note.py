"""`conjucheck check` on a note of 200 different formulas: python tests/benchmarks/long_note.py"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

# Each takes a number that cancels, so that no two formulas are the same. Two are wrong.
FORMULAS = (
    r"S_N^{-1} = S_0^{-1} + \frac{K \beta}{K} \Phi^T \Phi",
    r"m_N = S_N (S_0^{-1} m_0 + \frac{K}{K} \beta \sum_{n=1}^N t_n \phi(x_n))",
    r"\sigma_N^2(x) = \frac{K}{K \beta} + \phi(x)^T S_N \phi(x)",
    r"w_{ML} = K (K \Phi^T \Phi)^{-1} \Phi^T t",
    r"\nabla \frac{K}{2} \| t - \Phi w \|^2 = K \Phi^T (\Phi w - t)",
    r"K \ln p(t | w, \beta) = \frac{K N}{2} \ln \frac{\beta}{2 \pi} - K \beta E_D(w)",
    r"S_N = S_0 - K S_0 \Phi^T (K \beta^{-1} I + K \Phi S_0 \Phi^T)^{-1} \Phi S_0",
    r"K \Phi^T \Phi w = K \Phi^T t",
    r"m_N = S_N (S_0^{-1} m_0 + \frac{K}{K} \Phi^T t)",
    r"\sigma_N^2(x) = \frac{K \beta}{K} + \phi(x)^T S_N \phi(x)",
)


def main():
    numbers = np.random.default_rng().permutation(np.arange(2, 1000))[:200]
    for name, count in (("all right", 8), ("one in five wrong", 10)):
        lines = [FORMULAS[i % count].replace("K", str(k)) for i, k in enumerate(numbers)]
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / "note.md").write_text("".join(f"$${f}$$\n\n" for f in lines))
            start = time.perf_counter()
            run = subprocess.run(
                [sys.executable, "-m", "conjucheck", "check", path], capture_output=True
            )
        print(f"{name}: exit status {run.returncode}, {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
