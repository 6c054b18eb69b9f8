"""A request's life: variables, signing, transport, paging and lists."""
