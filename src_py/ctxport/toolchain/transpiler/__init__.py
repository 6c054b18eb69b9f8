"""From typed Python to linked JavaScript."""
