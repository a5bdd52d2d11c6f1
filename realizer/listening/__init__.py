"""Predicting from what people do: the beats that they tap, and the ends of their turns."""
