"""File formats: avatars in glTF and VRM, motion in many formats, and the VMC protocol."""
