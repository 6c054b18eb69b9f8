"""The toolbar popup."""
