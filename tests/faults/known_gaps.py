"""Cases that end wrongly and that no reply reveals. They are expected failures; any other case fails the test."""

KNOWN_GAPS = {
    "poe": {"isDeleted"},  # an optional flag: nothing else tells a deleted message from a kept one
}
