"""Measures of speed and size, each with its bound. Run `python -m benchmarks [NAME...]`."""

import os

# The bounds are for espeak-ng, and Piper would be the default where it is installed.
os.environ["REALIZER_VOICE"] = "en-us"
