import pytest
from click.testing import CliRunner
from hypothesis import settings

from einkpipe.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """Keep tests away from the user's own profiles and remembered panels."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("CONFIG", "STATE", "CACHE", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the command in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def invoke(*words, stdin=None):
        return CliRunner().invoke(main, list(map(str, words)), stdin, catch_exceptions=False)

    return invoke
