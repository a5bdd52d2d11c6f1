"""Compiling functions with numba. It is imported only when a kernel is first needed."""
