"""Markdown tools that the sites and the bundle share."""
