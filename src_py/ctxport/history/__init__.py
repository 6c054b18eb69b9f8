"""An account's chats: list them, compare them with what is held, and fetch them into a sink, with checkpoints."""
