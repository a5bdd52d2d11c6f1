"""What is around a character: named targets, solid boxes, other people, and positions on the floor."""
