"""From timed units to poses: the motor planner makes layers of them, and the kernel evaluates those."""
