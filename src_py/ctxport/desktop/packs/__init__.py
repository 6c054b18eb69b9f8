"""Site packs on the desktop."""
