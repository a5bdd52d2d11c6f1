"""What is around a character: its targets, what it sees of them, and its way between them."""
