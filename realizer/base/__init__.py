"""Errors, limits, safe XML reading and the packaged data."""
