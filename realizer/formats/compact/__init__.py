"""Frames in few bits, in the manner of MPEG-4. `docs/reference/compact.md` specifies it."""
