"""Portable: one module per site, holding its `MANIFEST` and, if it needs any, its `HOOKS`."""
