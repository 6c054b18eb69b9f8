"""What the tests of the reader without selectors share."""

import re


def letters(text):
    return re.sub(r"[\W_]", "", text)


def inert(page):
    """So that nothing loads."""
    page = re.sub(r'<(?:link|base|meta)\b[^>]*>| srcset="[^"]*"', "", page)
    return re.sub(r'(<(?:img|iframe)\b[^>]*? src=")', r"\1data:,", page)


def turns_of(messages):
    """Roles and texts. Messages of one role in a row are one turn."""
    turns = []
    for message in messages:
        text = "\n\n".join(part.get("name", "") + part["text"] for part in message["parts"])
        if turns and turns[-1][0] == message["role"]:
            text = turns.pop()[1] + "\n\n" + text
        if text or message["parts"]:
            turns.append((message["role"], text))
    return turns


def verdict(messages, truth):
    if messages is None:
        return "refused"
    turns = turns_of(messages)
    if [role for role, _ in turns] != [turn["role"] for turn in truth]:
        return "wrong"
    pairs = zip(truth, turns, strict=True)
    found = all(letters(turn[end]) in letters(text) for turn, (_, text) in pairs for end in ("starts", "ends"))
    return "right" if found else "wrong"
