"""Check the open chat's copy against what the page has drawn."""
