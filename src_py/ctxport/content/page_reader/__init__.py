"""Read messages from HTML, by a manifest's `dom`. Only on-demand parts import this."""
