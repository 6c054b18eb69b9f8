"""Ticking several rows of the sidebar."""
