"""The compiled function that makes poses from plans, with a file for each of its stages. `evaluate` has their order.

A `pose` is an array (joints, 4) of local rotations, which a stage changes in place. Positions are in the body's own
space [m], and times are the world's [s].
"""
