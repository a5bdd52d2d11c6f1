"""Worlds spread over other processes, behind one process, the front, that holds the clients' connections."""
