"""Worlds spread over other processes, behind one front that holds the clients' connections."""
