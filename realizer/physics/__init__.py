"""The physical body in pybullet, and its controllers."""
