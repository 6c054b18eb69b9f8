"""Portable: every message between tab, worker, page and desktop, with its types."""
