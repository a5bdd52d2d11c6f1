import subprocess
from pathlib import Path

import pytest
from server.conftest import world  # noqa: F401
from serving import PATIENCE, REALIZER
from typer.testing import CliRunner

from realizer.cli.main import app


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def hello():
    return Path(__file__).parents[2] / "examples/hello.xml"


@pytest.fixture
def realizer():
    """Runs a command in this process, which spares the imports, and checks its exit status."""

    def run(*arguments, status=0, input=""):
        result = CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    return run


@pytest.fixture
def installed():
    """Runs the installed command, which must succeed."""

    def run(*arguments):
        command = [REALIZER, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
        assert result.returncode == 0, result.stderr
        return result

    return run
