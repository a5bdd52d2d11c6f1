"""From timed motion units to frames."""
