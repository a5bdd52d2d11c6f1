"""From timed units to poses: the motor planner makes layers of them, and the mixer evaluates those."""
