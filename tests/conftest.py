"""Settings and fixtures for the whole suite."""

import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The same examples on every run, and nothing that depends on the machine's speed.
settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=30,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_data() -> Path:
    """The folder of published reference data, which is not distributed with the project."""
    path = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not path.is_dir():
        pytest.skip("the reference data is not distributed, and ../shared/data is absent")
    return path


class Tab:
    """A page in the browser, with whatever it has fetched and complained of."""

    def __init__(self, page):
        self.page, self.requests, self.errors = page, [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    @property
    def network(self):
        return [url for url in self.requests if not url.startswith(("file:", "data:", "blob:"))]

    @property
    def scrolls_sideways(self):
        return self.page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.fixture
def tab():
    """A `Tab` of headless Chromium."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield Tab(browser.new_page())
        browser.close()
