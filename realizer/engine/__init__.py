"""Worlds, characters and the life of a block."""
