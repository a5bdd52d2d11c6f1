"""From text to sound, word times and lip movement."""
