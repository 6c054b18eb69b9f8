"""The MCP server. It shapes what clients see; `worker/clients` decides what they may do."""
