"""CPython only: the command line and what it runs."""
