"""Worlds with their characters and blocks, the commands that change them, and their settings."""
