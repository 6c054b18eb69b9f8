"""A reply's life: the visible branch, its parts, and the checks for loss."""
