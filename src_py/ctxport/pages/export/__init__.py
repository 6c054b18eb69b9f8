"""The page that exports many conversations as a ZIP."""
