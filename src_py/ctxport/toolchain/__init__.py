"""CPython only: from Python source to an unpacked extension."""
