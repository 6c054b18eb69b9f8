"""Read a chat from a page that we have no selectors for."""
