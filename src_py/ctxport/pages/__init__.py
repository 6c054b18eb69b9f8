"""Transpiled only: one folder per extension page. Every module in it with an `install()` is started."""
