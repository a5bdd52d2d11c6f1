import gc
import os
import signal
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings
from samples import corpus_folder
from serving import Service

from realizer import Realizer
from realizer.speech.piper import USUAL_MODEL, downloaded
from realizer.speech.voice_registry import VoiceRegistry

pytest_plugins = ["together"]

# Piper would be the default where it is installed. Processes that tests start inherit this.
os.environ["REALIZER_VOICE"] = "en-us"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


# Tests keep their frames, and the collector would search those and every module over and over.
gc.set_threshold(50_000)

# A shell ignores Ctrl-C in its background jobs, and the services that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    gc.freeze()


def pytest_configure(config):
    """What `realizer convert` remembers stays out of the developer's home.

    This is no fixture, since a test that has any is not stepped `together` with others.
    """
    Realizer()  # A test that finds the kernel not yet compiled would time out, or see the message.
    folder = TemporaryDirectory()
    os.environ["XDG_CONFIG_HOME"] = folder.name
    config.add_cleanup(folder.cleanup)


@pytest.fixture(scope="session")
def corpus():
    """The folder of public sample files."""
    return corpus_folder()


@pytest.fixture(scope="session")
def piper():
    """The name of a Piper voice."""
    if USUAL_MODEL not in downloaded() and not os.environ.get("REALIZER_DOWNLOAD"):
        pytest.skip(f"needs Piper's {USUAL_MODEL}: set REALIZER_DOWNLOAD=1 to fetch its 64 MB")
    VoiceRegistry().admit(name := f"piper:{USUAL_MODEL}")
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
