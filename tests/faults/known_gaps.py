"""Cases that end wrongly and that no reply reveals. They are expected failures; any other case fails the test."""

KNOWN_GAPS = {
    "kimi": {"an empty object"},  # empty fields are left out, so this is also how an empty chat arrives
    "poe": {"isDeleted"},  # an optional flag: nothing else tells a deleted message from a kept one
}
