"""One module per command. Each adds itself to the command line in `register(app)`."""
