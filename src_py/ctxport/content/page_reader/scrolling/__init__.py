"""Collecting a conversation that the page loads, or draws, only as it is scrolled."""
