"""Measures of speed and size, each with its bound. Run `python -m benchmarks [NAME...]`."""
