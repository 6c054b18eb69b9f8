"""What portable code needs from CPython or from the browser."""
