"""Cases that end wrongly and that no reply reveals. They are expected failures; any other case fails the test."""

KNOWN_GAPS = {
    "github": {"repeat"},  # a piece of a page does not say which gap it is for: the warning is of the gap alone
    "poe": {"isDeleted"},  # an optional flag: nothing else tells a deleted message from a kept one
}
