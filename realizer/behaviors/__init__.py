"""One module for each modality. Each has `PLANNERS`: by element, a function from a behavior to its timed unit."""
