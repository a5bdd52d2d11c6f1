"""Idle life: what a character does that nobody asked for."""
