"""Finding a way by sight: a route through what is remembered, and automata that follow it by what is seen."""
