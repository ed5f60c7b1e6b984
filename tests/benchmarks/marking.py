"""Mark 100 mixed submissions, with their feedback: `python tests/benchmarks/marking.py`."""

import csv
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import conjucheck

NOTE = r"""$$S_N^{-1} = S_0^{-1} + \beta \Phi^T \Phi$$

$$m_N = S_N (S_0^{-1} m_0 + \beta \Phi^T t)$$

$$\sigma_N^2(x) = \frac{1}{\beta} + \phi(x)^T S_N \phi(x)$$
"""


def submissions(starter: str, solved: str) -> list[tuple[str, str]]:
    """Endings of names, and texts: 96 ordinary ones and four accidents."""
    ordinary = [
        (".py", solved),
        ("/answers.py", solved),
        (".py", solved.replace("beta * Phi.T @ Phi", "Phi.T @ Phi")),
        (".py", solved.replace("1 / beta + ", "")),
        (".py", solved.replace("np.linalg.solve(S_0, m_0)", "S_0 @ m_0")),
        (".py", starter),
        (".md", NOTE),
        (".tex", NOTE.replace(r"\frac{1}{\beta}", r"\beta")),
    ]
    accidents = ["while True: pass", "while True: print(0)", "import os; os._exit(0)", "input()"]
    return ordinary * 12 + [(".py", code) for code in accidents]


def main() -> None:
    with TemporaryDirectory() as folder:
        _, starter, _, solution, key = conjucheck.exercises(Path(folder, "exercises"))
        texts = submissions(starter.read_text(), solution.read_text())
        for number, (ending, text) in enumerate(texts, 1):
            path = Path(folder, "submissions", f"student-{number:03}{ending}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        words = ["check", "submissions", "--key", key, "--report", "marks.csv"]
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "conjucheck", *words], cwd=folder, capture_output=True
        )
        seconds = time.perf_counter() - start
        lines = Path(folder, "marks.csv").read_text(encoding="utf-8-sig").splitlines()
        verdicts = Counter(row["verdict"] for row in csv.DictReader(lines))
        pages = len(list(Path(folder, "marks-feedback").iterdir()))
    print(f"{verdicts.total()} submissions and {pages} pages in {seconds:.1f} s: {dict(verdicts)}")


if __name__ == "__main__":
    main()
