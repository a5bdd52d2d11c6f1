"""Frames in few bits, in the manner of MPEG-4. `docs/compact.md` specifies it."""
