"""Cases that still end wrongly, by site. They are reported as expected failures; any other case fails the test."""

KNOWN_GAPS = {
    "deepseek": {"message_id", "parent_id"},
    "gemini": {"turn ids", "shown draft"},
    "grok": {"responseId", "parentResponseId"},
    "huggingchat": {"id", "ancestors"},
    "kimi": {"id", "parentId", "nextPageToken", "an empty object"},
    "mistral": {"nextCursor", "nextVersion", "turn"},
    "open-webui": {"history", "parentId"},
    "perplexity": {"uuid"},
    "poe": {"isDeleted"},  # an optional flag: nothing else tells a deleted message from a kept one
    "qwen": {"id", "parentId"},
}
