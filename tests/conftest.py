"""Settings and fixtures for the whole suite."""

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
