"""When things happen: pegs, the temporal network, schedulers and claims."""
