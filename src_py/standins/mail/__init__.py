"""Stand-ins for the webmail sites of the hub's adapters. They hold no chats, so they get a `Server` of their own."""
