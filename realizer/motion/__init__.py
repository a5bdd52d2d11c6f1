"""Kinematic motion units."""
