"""Transpiled only: the content script."""
