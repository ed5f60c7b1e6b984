"""Sheets, starters and keys, for every family."""

import json
import re
import runpy
import shutil
from fractions import Fraction

import numpy as np
import pytest

import conjucheck
from conjucheck.classroom import by_hand, setting, typesetting
from conjucheck.classroom import sheet as sheets
from conjucheck.families import FAMILIES
from conjucheck.render import mathml


@pytest.fixture(scope="module", params=FAMILIES)
def written(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    paths = conjucheck.exercises(folder, family=request.param, seed=987654)
    return folder, {path.name: path for path in paths}, sheets.load(folder)


def test_the_key_scores_full_marks_and_the_starter_none(written, tmp_path):
    folder, paths, sheet = written
    for name in ("answers.py", "solution.py"):
        shutil.copy(paths[name], tmp_path)
    starter, solution = conjucheck.mark(tmp_path, key=folder).rows
    assert (starter["verdict"], starter["score"]) == ("inconclusive", 0)
    assert (solution["verdict"], solution["score"]) == ("agrees", len(sheet.questions))


def test_the_handout_holds_no_answer(written):
    folder, paths, sheet = written
    assert {path.name for path in (folder / "handout").iterdir()} == {"sheet.html", "answers.py"}
    page, starter, key = (paths[n].read_text() for n in ("sheet.html", "answers.py", "key.html"))
    for equation in sheet.record.equations[2:]:
        assert mathml.typeset(equation) in key
        assert mathml.typeset(equation) not in page
    for question in sheet.part("slip"):
        assert typesetting.prose(question.slip) in key
        assert typesetting.prose(question.slip) not in page
    assert "PRML" not in page + starter
    for secret in ("987654", "return ", 'class="wrong"'):
        assert secret in key
        assert secret not in page + starter
    assert '<code class="text">' not in page + key, "all the mathematics is typeset"


def test_the_numbers_are_small_and_the_slips_are_real(written):
    _, _, sheet = written
    assert len(sheet.part("slip")) == 3
    for question in sheet.part("compute") + sheet.part("slip"):
        given = np.concatenate([np.ravel(value) for value in question.inputs.values()])
        assert np.abs(given).max() <= 15
        assert (2 * given == np.round(2 * given)).all()
        answer = sheet.answer(question)
        assert any(np.allclose(d * answer, np.round(d * answer), rtol=0) for d in range(1, 151))
    for question in sheet.part("slip"):
        values, lines = sheet.values(question), question.attempt
        wrong = [name for name in lines if not np.allclose(lines[name], values.true(name))]
        assert wrong[0] == question.quantity
        assert not np.allclose(lines[wrong[0]], values.true(wrong[0]), rtol=0.02)


def test_a_key_is_right_by_conjugate_arithmetic(tmp_path):
    *_, solution, key = conjucheck.exercises(tmp_path, family="beta-binomial", seed=1)
    answers = runpy.run_path(solution)
    computed = [q for q in json.loads(key.read_text())["questions"] if q["kind"] == "compute"]
    given = computed[0]["inputs"]
    a = Fraction(given["a_0"]) + sum(given["y"])
    b = Fraction(given["b_0"]) + sum(given["n"]) - sum(given["y"])
    assert [answers[f"answer_{q['number']}"] for q in computed] == [a, b, float(a / (a + b))]


def test_the_seed_decides_the_sheet():
    first, again, other = (setting.sheet(FAMILIES["gamma-poisson"], seed) for seed in (1, 1, 2))
    assert first == again
    assert first.questions != other.questions
    assert first.code != other.code


def test_an_edited_file_is_never_replaced(tmp_path):
    page, starter, *_ = conjucheck.exercises(tmp_path, family="normal-mean")
    conjucheck.exercises(tmp_path, family="normal-mean")  # the same again does no harm
    starter.write_text("# edited")
    page.unlink()
    with pytest.raises(conjucheck.InputError, match=re.escape(str(starter))):
        conjucheck.exercises(tmp_path, family="normal-mean")
    assert starter.read_text() == "# edited"
    assert not page.exists()


@pytest.mark.parametrize(
    ("options", "words"), [({"family": "beta"}, "Unknown family"), ({"seed": -1}, "seed must")]
)
def test_bad_options(tmp_path, options, words):
    with pytest.raises(conjucheck.InputError, match=words):
        conjucheck.exercises(tmp_path, **options)
    assert not list(tmp_path.iterdir())


def test_three_digits_are_enough_and_two_are_not():
    right = np.array([1.0049, -2 / 3, 0.0])
    assert by_hand.matches(np.array([1.00, -0.667, 0.0]), right)
    assert not by_hand.matches(np.array([1.00, -0.66, 0.0]), right)
    assert not by_hand.matches(np.array([1.00, -0.667, 0.01]), right)
    assert not by_hand.matches(np.array([1.00, -0.667, np.nan]), right)


def test_the_pages_work_offline_on_a_phone(tab, tmp_path):
    tab.page.set_viewport_size({"width": 390, "height": 800})
    for path in conjucheck.exercises(tmp_path, family="normal-wishart"):
        if path.suffix == ".html":
            tab.page.goto(path.as_uri())
            assert tab.page.locator("math").count() > 30
            assert not tab.scrolls_sideways
    assert (tab.network, tab.errors) == ([], [])
