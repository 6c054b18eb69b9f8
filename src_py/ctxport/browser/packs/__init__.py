"""Site packs in the browser."""
