"""The HTTP routes and the sockets."""
