"""The checks of a manifest. They are portable, so that the options page judges a pack as the command line does."""
