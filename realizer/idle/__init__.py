"""What a character does that nobody asked for: it blinks, breathes, glances and shifts its weight."""
