from sites.both_runtimes import both, copy  # noqa: F401
