import json
import math
import subprocess
import sys
from dataclasses import FrozenInstanceError, replace
from pathlib import Path

import numpy as np
import pytest

from conjucheck.errors import InputError
from conjucheck.report import Report
from conjucheck.results import FORMAT_VERSION, Resolution


@pytest.mark.parametrize("name", ["agreeing", "failing", "hollow"])
def test_a_report_survives_json(name, request, tmp_path):
    report = request.getfixturevalue(name)
    report.save(tmp_path / "report.json")
    assert Report.load(tmp_path / "report.json") == report


def test_json_is_strict_and_ascii(agreeing):
    text = replace(agreeing, resolution=Resolution(mean=math.nan, sd=math.inf)).to_json()
    assert text.isascii()
    assert set(json.loads(text)["resolution"].values()) == {None}


def test_json_takes_numpy_values_and_paths(agreeing):
    settings = {"a": np.float64(0.5), "b": np.arange(2), "c": np.True_, "d": Path("t.csv")}
    loaded = json.loads(replace(agreeing, settings=settings).to_json())
    assert loaded["settings"] == {"a": 0.5, "b": [0, 1], "c": True, "d": "t.csv"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "damaged"),
        (b'{"format_version": 1, "title": "cut sh', "damaged"),
        (b"<!doctype html>", "not saved as .json"),
        (b"\xff\xfe\x00", "damaged"),
        (b"[1, 2]", "not a conjucheck report"),
        (b'{"name": "other"}', "not a conjucheck report"),
        (b'{"format_version": 1}', "not a conjucheck report.*title"),
        (b'{"format_version": %d}' % (FORMAT_VERSION + 1), "Upgrade conjucheck"),
    ],
)
def test_load_names_the_file_and_the_cause(content, cause, tmp_path):
    path = tmp_path / "saved.json"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=f"saved.json.*{cause}"):
        Report.load(path)


def test_a_report_is_neither_true_nor_false(failing):
    with pytest.raises(TypeError, match=r"\.verdict"):
        bool(failing)


def test_a_report_is_frozen(failing):
    with pytest.raises(FrozenInstanceError):
        failing.verdict = "agrees"


def test_repr_is_short(failing):
    assert repr(failing) == "<Report 'sinusoid': disagrees, findings: 3>"


def test_text_and_json_need_no_heavy_library():
    script = (
        "import sys; from conjucheck.report import Report;"
        "r = Report(title='t', verdict='agrees', summary='s', findings=(), seed=0);"
        "str(r); r.to_json(); print(*{'numpy', 'matplotlib', 'jinja2'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert run.stdout.strip() == b""
