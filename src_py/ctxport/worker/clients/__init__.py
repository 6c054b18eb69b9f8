"""What AI clients may do in this browser profile. Permission is checked here, never in the MCP server."""
