"""MURML, the gesture language of Max and AsapRealizer. Its slots are read as key poses."""
