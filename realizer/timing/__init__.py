"""When things happen: time pegs, timed units, the scheduler and anticipators. It knows no modality."""
