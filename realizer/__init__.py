"""A BML behavior realizer."""
