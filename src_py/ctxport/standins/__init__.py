"""CPython only: local stand-ins for the sites, used by the demo, the tests and the benchmark."""
