import os
from pathlib import Path

import pytest
from hypothesis import settings
from serving import serving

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
def service():
    """The URL of a running service. It is shared, so a test makes a world of its own: PUT /worlds/NAME."""
    with serving() as url:
        yield url
