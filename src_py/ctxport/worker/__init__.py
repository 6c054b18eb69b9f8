"""Transpiled only: the service worker. Every module here with an `install()` is started."""
