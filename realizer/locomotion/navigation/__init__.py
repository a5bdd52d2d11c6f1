"""Finding a way by sight: a route through what is remembered, and steering along it by what is seen."""
