"""Bakes the default avatar from the CC0 MakeHuman data in the `anny` wheel.

Lengths are in metres, with +Y up, +Z forward and +X to the figure's left. Colours are sRGB from 0 to 1.
"""
