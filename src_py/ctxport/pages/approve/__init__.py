"""The prompt in which the user allows or denies one tool call."""
