import subprocess
import sys
import textwrap

import pytest

from realizer.speech.synthesizer import shared_synthesizer


@pytest.fixture(scope="session")
def say():
    return lambda text, voice="en-us": shared_synthesizer().request(text, voice).result(60)


@pytest.fixture
def run_script(tmp_path):
    """Run a user's script in its own folder, and return once it and its worker have closed stderr."""

    def run(source, *options):
        script = tmp_path / "script.py"
        script.write_text(textwrap.dedent(source), encoding="utf-8")
        command = [sys.executable, *options, str(script)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
        assert done.stderr == ""
        return done.stdout.strip()

    return run
