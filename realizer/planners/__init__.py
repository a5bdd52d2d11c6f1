"""One planner to a modality: from a behavior to a timed unit."""
