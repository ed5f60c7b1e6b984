"""The live notebook."""

import signal
import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from conjucheck.lessons.live.scene import BASES, MOST_POINTS, Scene


@pytest.mark.parametrize("basis", BASES)
def test_the_ends_of_the_sliders(basis):
    for alpha, beta, N in ((0.001, 400, 0), (0.001, 400, 1), (1000, 0.1, MOST_POINTS)):
        scene = Scene(alpha=alpha, beta=beta, N=N, basis=basis)
        assert scene.figure((0, 0)).count("<svg") == 2
        assert f"Points: **{N}**" in scene.numbers()


def test_an_added_point_is_learnt_from():
    scene = Scene(alpha=2, beta=25, N=0, basis="Straight line", added=[(0.0, 1.5)])
    # At input 0 the point bears on the intercept alone: a mean weighted by the two precisions.
    assert scene.posterior.mean == pytest.approx([25 * 1.5 / (2 + 25), 0])


def test_the_prior_alone_can_be_sampled():
    # False-alarm rate: 1e-3.
    draws, report = Scene(alpha=2, beta=25, N=0, basis="Cubic").sample()
    assert (draws.shape[-1], report.verdict) == (4, "agrees")


@pytest.fixture
def server(tmp_path):
    pytest.importorskip("marimo")
    command = [sys.executable, "-m", "conjucheck", "learn", "--live", "--port", "0"]
    with subprocess.Popen(
        command, cwd=tmp_path, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        yield process
        process.kill()


def test_in_a_browser(server, tab, tmp_path):
    address, page = server.stdout.readline().split()[1], tab.page
    assert address.startswith("http://127.0.0.1:")
    page.set_default_timeout(120_000)  # the first draws wait for the compiler
    page.goto(address)
    figure = page.locator(".scene")
    curve, plane = (figure.locator("svg").nth(index).bounding_box() for index in range(2))
    assert curve["y"] == plane["y"]  # side by side, so that the sliders stay in view
    for slider in range(3):  # alpha, beta and N
        before = figure.inner_html()
        page.get_by_role("slider").nth(slider).press("ArrowRight")
        page.wait_for_function(
            "before => (document.querySelector('.scene')?.innerHTML ?? before) !== before",
            arg=before,
        )
    page.get_by_text("Points: 7").wait_for()
    page.get_by_role("combobox").select_option(label="Cubic")
    page.get_by_text("of 4").wait_for()
    page.get_by_role("button", name="Add a point").click()
    page.get_by_text("Points: 8").wait_for()

    assert "PyMC" not in figure.text_content()
    page.get_by_role("button", name="Overlay").click()
    page.get_by_text("Agrees.").wait_for()  # false-alarm rate: 1e-3
    assert "PyMC" in figure.text_content()
    page.get_by_role("button", name="Remove my points").click()
    page.get_by_text("Points: 7").wait_for()
    assert "PyMC" not in figure.text_content()  # the draws were of another posterior

    assert tab.errors == []
    assert [url for url in tab.network if not url.startswith(address)] == []
    with pytest.raises(HTTPError, match="400"):
        build_opener(ProxyHandler({})).open(Request(address, headers={"Host": "other.invalid"}))

    server.send_signal(signal.SIGINT)
    assert server.communicate(timeout=20) == ("", "")
    assert server.returncode == 0
    assert list(tmp_path.iterdir()) == []
