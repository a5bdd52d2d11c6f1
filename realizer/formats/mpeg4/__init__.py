"""MPEG-4 body and face animation parameters, as text files."""
