import os
from pathlib import Path

import pytest
from hypothesis import settings
from serving import Service

from realizer.speech import piper_models
from realizer.speech.roster import Roster

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of public sample files."""
    folder = os.environ.get("REALIZER_CORPUS")
    if not folder:
        pytest.skip("needs public sample files: set REALIZER_CORPUS to their folder")
    return Path(folder)


@pytest.fixture(scope="session")
def piper():
    """The name of a Piper voice."""
    if piper_models.USUAL_MODEL not in piper_models.downloaded() and not os.environ.get("REALIZER_DOWNLOAD"):
        pytest.skip(f"needs Piper's {piper_models.USUAL_MODEL}: set REALIZER_DOWNLOAD=1 to fetch its 64 MB")
    Roster().admit(name := f"piper:{piper_models.USUAL_MODEL}")
    return name


@pytest.fixture(scope="session")
def shared_service():
    with Service() as service:
        yield service
    assert "Traceback" not in service.log, service.log


@pytest.fixture
def service(shared_service):
    """The URL of a running service. It is shared, so a test makes a world of its own: PUT /worlds/NAME."""
    shared_service.wake()
    yield shared_service.url
    shared_service.sleep()
