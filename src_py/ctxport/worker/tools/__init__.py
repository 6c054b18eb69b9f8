"""Tool adapters: running each in its own user-script world, calling its tools, and the badge."""
