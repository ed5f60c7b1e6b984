import json
import os
import subprocess
import sys

import pytest

from conjucheck.cli import main


def test_json_is_all_that_is_printed(capsys, tmp_path):
    page = tmp_path / "line.html"
    assert main(["compare", "line", "--json", "--seed", "3", "--report", str(page)]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["format_version"], report["verdict"], report["seed"]) == (1, "agrees", 3)
    assert {"m_N", "S_N", "sigma2_N"} <= {finding["quantity"] for finding in report["findings"]}
    assert "pymc" in report["versions"]
    assert page.read_text().count("<svg") >= 3


def test_the_terminal_shows_the_verdict_and_the_table(capsys):
    assert main(["compare", "least-squares", "--exact-only"]) == 0
    shown = capsys.readouterr().out
    assert "AGREES" in shown
    assert "w_ML[" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "sinusiod"], "Did you mean 'sinusoid'"),
        (["compare", "--resolution", "-1"], "resolution must be"),
        (["compare", "--seed", "x"], "--seed"),
        (["compare", "--report", "out.doc"], ".html"),
        (["compar"], "compar"),
    ],
)
def test_bad_input_exits_with_2(capsys, arguments, message):
    assert main(arguments) == 2
    captured = capsys.readouterr()
    assert message in captured.err
    assert not captured.out


def test_help_loads_no_numerical_library():
    code = "import sys, conjucheck.cli as c; c.main(['--help']); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_two_runs_at_once_share_an_empty_cache(tmp_path):
    """Either is rejected once in a million runs."""
    command = [sys.executable, "-m", "conjucheck", "compare", "normal-mean", "--report", "r.json"]
    own = os.environ | {"PYTENSOR_FLAGS": f"base_compiledir={tmp_path / 'cache'}"}
    runs = [subprocess.Popen(command, cwd=tmp_path, env=own) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cache", "r.json"]
