"""The whole course, built once."""

import html
import re
from xml.etree import ElementTree

import pytest

import conjucheck
from conjucheck.families import FAMILIES
from conjucheck.lessons.lesson import LESSONS

WRITTEN = [lesson for lesson in LESSONS.values() if lesson.body]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return conjucheck.learn(tmp_path_factory.mktemp("course"), svg=True)


def page(course, name):
    return course.index.with_name(LESSONS[name].page)


def text(course, name):
    return page(course, name).read_text(encoding="utf-8")


def test_only_the_claims_that_are_wrong_on_purpose_fail(course):
    # False alarms: 1e-3 for the one right claim on a finished trace, and 1e-6 for each other.
    assert list(course.reports) == list(LESSONS)
    verdicts = [
        (report.title.endswith("wrong on purpose"), report.verdict)
        for reports in course.reports.values()
        for report in reports
    ]
    assert set(verdicts) == {(False, "agrees"), (True, "disagrees")}


@pytest.mark.parametrize("lesson", WRITTEN, ids=lambda lesson: lesson.name)
def test_a_lesson_has_all_its_parts(course, lesson):
    source = text(course, lesson.name)
    for part in ('<math display="block"', 'class="python"', 'type="range"', "<figcaption>"):
        assert part in source
    for report in course.reports[lesson.name]:
        assert report.chains.draws >= 1000
        assert report.summary in html.unescape(source)
    assert all(re.search('aria-label="[^"]{20}', tag) for tag in re.findall("<svg[^>]*>", source))
    # No formula fell back to its source, and no placeholder is left.
    assert re.findall(r'<code class="text">|\$|SEED|<code>= ', source) == []
    ids = re.findall(r' id="([^"]+)"', source)
    assert len(ids) == len(set(ids))


def test_the_code_on_a_page_gives_the_report_on_it(course):
    blocks = re.findall(r'<pre class="python".*?</pre>', text(course, "sequential"), re.DOTALL)
    namespace = {}
    exec(html.unescape(re.sub("<[^>]+>", "", "\n".join(blocks))), namespace)
    assert namespace["report"].findings == course.reports["sequential"][0].findings


def test_every_family_has_an_entry_from_its_record(course):
    source = html.unescape(text(course, "families"))
    assert len(course.reports["families"]) == len(FAMILIES)
    assert source.count('class="math"') >= sum(len(f.equations) for f in FAMILIES.values())
    assert '<code class="text">' not in source
    for family in FAMILIES.values():
        assert family.title in source
        assert all(mistake.slip in source for mistake in family.mistakes)


def test_the_links_reach_every_page(course):
    linked = {
        course.index.parent / target
        for path in course.index.parent.glob("*.html")
        for target in re.findall(r'<a [^>]*href="([^"#]+)"', path.read_text(encoding="utf-8"))
    }
    assert linked == {path for path in course.files if path.suffix == ".html"}


@pytest.mark.parametrize("name", LESSONS)
def test_every_figure_is_saved_for_slides(course, name):
    saved = list((course.index.parent / "figures" / LESSONS[name].stem).iterdir())
    assert len(saved) == text(course, name).count("<svg ")
    for path in saved:
        assert ElementTree.parse(path).getroot().tag == "{http://www.w3.org/2000/svg}svg"
        assert b"var(" not in path.read_bytes()


def test_the_control_steps_through_the_points(course, tab):
    tab.page.goto(page(course, "sequential").as_uri())
    figure = tab.page.locator("#steps")
    shown, panels = figure.locator(".frame:visible"), figure.locator(".panels:visible")
    assert "After 1 point" in shown.inner_text()
    before = panels.screenshot()
    figure.get_by_role("button", name="Step forward").click()
    assert "After 2 points" in shown.inner_text()
    assert panels.screenshot() != before
    figure.get_by_role("slider").press("End")
    assert "After 20 points" in shown.inner_text()
    figure.get_by_role("button", name="Step back").click()
    assert figure.get_by_role("slider").get_attribute("aria-valuetext") == "After 19 points"

    tab.page.emulate_media(media="print")
    assert shown.count() == 1
    assert not figure.get_by_role("slider").is_visible()
    assert (tab.network, tab.errors) == ([], [])


def test_every_page_fits_a_phone_and_works_offline(course, tab):
    tab.page.set_viewport_size({"width": 390, "height": 800})
    for path in course.index.parent.glob("*.html"):
        tab.page.goto(path.as_uri())
        tab.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert not tab.scrolls_sideways, path.name
        cut = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).length"
        if path != page(course, "families"):  # whose formulas are the records', and may scroll
            assert tab.page.locator(".math").evaluate_all(cut) == 0, path.name
        assert tab.page.locator(".control:visible").count() == tab.page.locator(".control").count()
    assert (tab.network, tab.errors) == ([], [])
