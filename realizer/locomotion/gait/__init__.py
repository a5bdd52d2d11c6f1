"""Walking and running: a smooth path for the body, footsteps along it, and the pose that joins the two."""
