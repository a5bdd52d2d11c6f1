"""File formats: glTF and VRM avatars."""
