import re
from dataclasses import replace
from html.parser import HTMLParser
from itertools import count

import matplotlib
import pytest

from conjucheck.render import figures
from conjucheck.render.html import render


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)

    def all(self, name):
        return [attributes for tag, attributes in self.elements if tag == name]

    def values(self, key):
        return [attributes[key] for _, attributes in self.elements if key in attributes]


def test_the_page_stands_alone(agreeing, tmp_path):
    agreeing.save(tmp_path / "report.html")
    source = (tmp_path / "report.html").read_text(encoding="utf-8")
    page = Page(source)
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    links = {*page.values("href"), *page.values("src"), *re.findall(r"url\((.*?)\)", source)}
    assert links == {"data:,", *(f"#{name}" for name in ids)}
    assert len(page.all("figcaption")) == 4
    assert [bool(element["aria-label"]) for element in page.all("svg")] == [True] * 4
    assert all(row.label in page.texts for finding in agreeing.findings for row in finding.rows)


def test_the_bytes_depend_on_the_report_alone(failing):
    first = render(failing)
    with matplotlib.rc_context({"text.usetex": True, "lines.linewidth": 9}):
        assert render(failing) == first
        assert matplotlib.rcParams["text.usetex"]


def test_a_failing_report_leads_with_what_failed(failing):
    body = render(failing).partition("<body>")[2]
    parts = ["Disagrees", "notes.md:12", "Is a precision", "Nine Gaussian", "<table", "<svg"]
    parts += ["N is below M", "R-hat", "conjucheck compare sinusoid"]
    places = [body.index(part) for part in parts]
    assert places == sorted(places)


@pytest.mark.filterwarnings("error")
def test_users_text_stays_text(saying):
    page = Page(render(saying('"><x>$\\q{$ 温\0\udcff')))
    assert not page.all("x")
    mentions = [text for text in page.texts + page.values("aria-label") if "温" in text]
    assert len(mentions) > 20
    assert all('"><x>$\\q{$' in text or "…" in text for text in mentions)


@pytest.mark.filterwarnings("error")
def test_missing_numbers_leave_a_page(hollow):
    page = Page(render(hollow))
    assert "n/a" in page.texts
    assert not any("None" in text for text in page.texts)
    assert len(page.all("svg")) == 3


def test_a_band_that_explodes_leaves_the_data_readable(agreeing):
    band = figures.pictures(replace(agreeing, plots=agreeing.plots[:1], findings=()), count())[0]
    ticks = [float(tick) for tick in re.findall(r">−?([\d.]+)</text>", band.svg)]
    # The data lie within ±1, and the band reaches 1250.
    assert max(ticks) < 5
    assert "run off the chart" in band.caption


def test_thousands_of_rows_stay_under_a_megabyte(failing):
    finding = failing.findings[0]
    large = replace(failing, plots=(), findings=(replace(finding, rows=finding.rows * 500),))
    assert len(render(large).encode()) < 1e6
