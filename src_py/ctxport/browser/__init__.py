"""Transpiled only: what the content script, the worker and the pages share."""
