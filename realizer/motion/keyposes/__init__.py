"""Our own format for gestures and postures: a few poses, told in words."""
