"""Local imitations of the chat sites, and a browser and a user to visit them, for the demo, tests and benchmark."""
