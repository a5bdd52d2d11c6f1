"""Live input from a person, as a layer over the plan."""
