"""Saved replies and data exports, read by the sites' own adapters."""
