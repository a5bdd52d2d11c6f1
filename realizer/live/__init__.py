"""Live input from a tracker or a microphone, blended over what the animation plan gives."""
