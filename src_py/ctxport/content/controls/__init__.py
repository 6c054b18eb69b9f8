"""The button, the row icon, the menu and the toast, and their places in a page."""
