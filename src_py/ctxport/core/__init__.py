"""Portable: the conversation model, the manifest schema and the engine that runs a manifest."""
