"""Synthetic vision, after Noser, Renault, Thalmann and Magnenat-Thalmann (1995): an image, and a memory of it."""
