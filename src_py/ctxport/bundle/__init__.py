"""Portable: a conversation as Markdown or JSON."""
