"""What a character can look at and point to."""
