"""An accident in one submission costs its own row, and nothing else."""

import fcntl
import os
import signal
import subprocess
import sys
from tempfile import TemporaryDirectory

import pytest

import conjucheck

RIGHT = "def a_N(a_0, N): return a_0 + N\n"
TERMS = {"family": "gamma-exponential", "only": "a_N"}
ACCIDENTS = {
    "exit": ("import sys; sys.exit(0)", "SystemExit"),
    "hard-exit": ("import os; os._exit(0)", "ended early, with status 0"),
    "abort": ("import os; os.abort()", "crashed"),
    "interrupt": ("raise KeyboardInterrupt", "ended early"),
    "input": ("input()", "EOFError"),
    "long": ("raise ValueError(chr(0xD800) * 10**6)", "ValueError"),
}
if sys.platform == "linux":
    ACCIDENTS["memory"] = ("import numpy; numpy.empty(2**29)", "MemoryError")  # 4 GB, untouched


def holding(lock):
    """Code that holds a lock for as long as its process, or a child of that, lives."""
    return f"import fcntl, os, time\nfcntl.flock(held := open({str(lock)!r}, 'w'), fcntl.LOCK_EX)\n"


def wait_until_released(lock):
    with lock.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)


def test_accidents(tmp_path, capfd):
    (folder := tmp_path / "class").mkdir()
    lock, outlived = tmp_path / "lock", tmp_path / "outlived"
    harmless = {
        "child": holding(lock) + f"if not os.fork(): time.sleep(60); open({str(outlived)!r}, 'w')",
        "thread": "import threading; threading.Thread(target=threading.Event().wait).start()",
        "noisy": "import os; print('noise' * 10**5); os.write(2, b'noise')",
        "moves": "import os; os.chdir('..')",
        "a-patch": "import numpy; numpy.round = None",  # first, and must spoil no other
    }
    for name, code in (harmless | {n: code for n, (code, _) in ACCIDENTS.items()}).items():
        (folder / f"{name}.py").write_text(f"{RIGHT}{code}\n")
    rows = {r["submission"][:-3]: r for r in conjucheck.mark(folder, time_limit=50, **TERMS).rows}
    assert rows.pop("a-patch")["score"] == 0
    for name, row in rows.items():
        assert row["verdict"] == ("agrees" if name in harmless else "inconclusive"), row
        assert len(row["remarks"]) < 10_000
        assert name in harmless or ACCIDENTS[name][1] in row["remarks"]
    assert capfd.readouterr() == ("", "")
    wait_until_released(lock)
    assert not outlived.exists()


def test_the_time_limit(tmp_path):
    (tmp_path / "loop.py").write_text(RIGHT + "while True: print('more')")
    (row,) = conjucheck.mark(tmp_path, time_limit=0.3, **TERMS).rows
    assert (row["score"], row["remarks"]) == (0, "It was stopped at the time limit of 0.3 s.")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_process_and_no_file(tmp_path, ending):
    (folder := tmp_path / "class").mkdir()
    lock, outlived, started = (tmp_path / name for name in ("lock", "outlived", "started"))
    subprocess.run(["mkfifo", started], check=True)
    (folder / "slow.py").write_text(
        holding(lock) + f"open({str(started)!r}, 'w').close()\n"
        f"time.sleep(60); open({str(outlived)!r}, 'w')"
    )
    words = ["check", "class", "--time-limit", "100", "--report", "marks.csv"]
    with (
        TemporaryDirectory() as scratch,
        subprocess.Popen(
            [sys.executable, "-m", "conjucheck", *words],
            cwd=tmp_path,
            env=os.environ | {"TMPDIR": scratch},  # a killed run cannot clear up after itself
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as command,
    ):
        started.read_text()
        command.send_signal(ending)
        complaint = command.communicate()[1].decode()
    if ending == signal.SIGINT:
        assert (command.returncode, complaint) == (130, "conjucheck: interrupted\n")
    wait_until_released(lock)
    assert {path.name for path in tmp_path.iterdir()} == {"class", "lock", "started"}
