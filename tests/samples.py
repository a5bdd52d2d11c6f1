"""Other projects' sample files."""

import os
from pathlib import Path

import pytest


def corpus_folder():
    """Their folder. Without it, the test that asks is skipped."""
    if not (folder := os.environ.get("REALIZER_CORPUS")):
        pytest.skip("needs public sample files: set REALIZER_CORPUS to their folder")
    return Path(folder)
