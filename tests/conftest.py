from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data that lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder


@pytest.fixture(autouse=True)
def kintag_home(tmp_path_factory, monkeypatch):
    """Give each test indexes and caches of its own."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("KINTAG_HOME", str(home))
    return home
