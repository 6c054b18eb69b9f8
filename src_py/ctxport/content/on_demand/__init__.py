"""Parts of the content script that a page loads when they are first used: one script per module."""
