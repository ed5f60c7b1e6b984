"""The time to build the course: python tests/benchmarks/course.py"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def main():
    with tempfile.TemporaryDirectory() as folder:
        caches = {
            "PYTENSOR_FLAGS": f"base_compiledir={folder}/pytensor",
            "NUMBA_CACHE_DIR": f"{folder}/numba",
        }
        for name in ("empty compile caches", "warm caches"):
            course, start = Path(folder, name), time.perf_counter()
            command = [sys.executable, "-m", "conjucheck", "learn", course]
            subprocess.run(command, env=os.environ | caches, check=True, stdout=subprocess.DEVNULL)
            seconds = time.perf_counter() - start
            size = sum(path.stat().st_size for path in course.rglob("*.html"))
            print(f"{name}: {seconds:.0f} s, {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
