"""Finding, fetching and installing tool adapters."""
