"""Walking: the gait, what a walker sees, and the route that it takes."""
