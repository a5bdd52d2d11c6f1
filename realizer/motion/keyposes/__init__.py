"""`<KeyPoses>`, our own format for gestures and postures: a few poses, described in words."""
