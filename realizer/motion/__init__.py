"""Kinematic motion: motion units and their clips, postures, gaze and pointing."""
