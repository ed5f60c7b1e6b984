import io
import re
from dataclasses import replace

import pytest
from rich.console import Console

from conjucheck.render.terminal import show


def shown(report, *, verbose=False, encoding="utf-8", width=80, colour=False):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    console = Console(file=stream, width=width, height=24, force_terminal=colour)
    show(report, console, verbose)
    stream.seek(0)
    return stream.read()


def test_the_compact_view_is_short_and_has_the_verdict_at_both_ends(agreeing):
    lines = shown(agreeing).splitlines()
    assert len(lines) <= 36
    assert max(map(len, lines)) <= 80
    assert lines[1].startswith("AGREES")
    assert lines[-1].startswith("AGREES")


def test_what_failed_comes_first(failing):
    text = shown(failing)
    parts = ["DISAGREES", "notes.md:12", "too narrow", "Hint: Is a", "closed form", "N is below M"]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)


def test_the_worst_rows_are_shown_in_their_own_order(failing):
    text = shown(failing)
    indices = [int(index) for index in re.findall(r"S_N\[(\d+)\]", text)]
    assert indices == sorted(indices)
    assert f"{len(indices)} of 55" in text
    assert re.findall(r"\* S_N\[(\d+)\]", text) == ["7", "40"]


def test_verbose_shows_every_row_and_message(agreeing):
    text = shown(agreeing, verbose=True)
    for finding in agreeing.findings:
        assert finding.message in text
        assert all(row.label in text for row in finding.rows)


def test_a_column_without_values_is_left_out(agreeing, failing):
    assert "gradient" in shown(agreeing)
    assert "gradient" not in shown(failing)


def test_missing_numbers_are_said_to_be_missing(hollow):
    text = shown(hollow)
    assert "R-hat n/a" in text
    assert "None" not in text


@pytest.mark.parametrize("verbose", [False, True])
def test_users_text_stays_text(saying, verbose):
    text = shown(
        saying("[/b][red]:dog:\x1b[2J\x9b\r\u202e"), verbose=verbose, width=200, colour=True
    )
    plain = re.sub(r"\x1b\[[\d;]*m", "", text)
    assert r"[/b][red]:dog:\x1b[2J\x9b\r\u202e" in plain
    assert plain.replace("\n", "").isprintable()


@pytest.mark.parametrize("encoding", ["ascii", "latin-1", "cp1252"])
def test_any_encoding_will_do(saying, encoding):
    assert r"sigma_N Phi \u6e29 \udcff" in shown(saying("σ_N Φ 温 \udcff"), encoding=encoding)


def test_a_narrow_terminal_loses_no_digit(agreeing):
    assert "0.5427 ± 0.0012" in shown(agreeing, width=20)


def test_str_is_plain_and_100_columns_wide(agreeing, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "40")
    text = str(replace(agreeing, summary="word " * 50))
    assert "\x1b" not in text
    assert 90 < max(map(len, text.splitlines())) <= 100
