import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of public sample files."""
    folder = os.environ.get("REALIZER_CORPUS")
    if not folder:
        pytest.skip("needs public sample files: set REALIZER_CORPUS to their folder")
    return Path(folder)
