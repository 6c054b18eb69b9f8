"""CtxPort: AI conversations as clean Markdown."""
