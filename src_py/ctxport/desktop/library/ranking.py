"""Which of a chat's versions is the current one, and which others hold something that it lacks."""

from ctxport.bundle.folder.entries import is_partial
from ctxport.core.model import Conversation
from ctxport.desktop.imports.bundles import FROM_A_BUNDLE
from ctxport.desktop.imports.formats import is_abridged
from ctxport.desktop.library.versions import Version

_SIGNS_OF_LOSS = ("from_page_", "text_unread", "no_answers")
_AUTHORITY = {FROM_A_BUNDLE: 0, "file": 1}
_LIVE = 2


def last_change(conversation: Conversation) -> str:
    times = [message.get("time", "") for message in conversation["messages"]]
    return max(conversation["created"], conversation["updated"], *times)


def is_live(conversation: Conversation) -> bool:
    """Read in a browser, and not from a file."""
    return conversation["source_type"] not in _AUTHORITY


def outranks(new: Conversation, held: Conversation, *, wins_ties: bool) -> bool:
    full = [each for each in (new, held) if not is_abridged(each["warnings"])]
    if len(full) == 1 and is_whole(full[0]):
        return full[0] is new
    if _continues(new, held) or _continues(held, new):
        return last_change(new) > last_change(held)
    if _rank(new) != _rank(held):
        return _rank(new) > _rank(held)
    return wins_ties or is_live(new) or sum(map(len, _texts(new))) > sum(map(len, _texts(held)))


def worth_keeping(best: Version, others: list[Version]) -> list[Version]:
    """Those of `others` with more files, or text that no better one has. The mere start of a longer text is none."""
    known, most_files = set(_texts(best.conversation)), _files(best.conversation)
    kept = []
    for other in sorted(others, key=lambda version: _rank(version.conversation), reverse=True):
        own, files = set(_texts(other.conversation)) - known, _files(other.conversation)
        if files > most_files or any(not any(whole.startswith(text) for whole in known) for text in own):
            kept.append(other)
            known |= own
            most_files = max(most_files, files)
    return kept


def _continues(later: Conversation, earlier: Conversation) -> bool:
    """Whether it is newer and has all the text of the earlier one, so that its warnings do not matter."""
    return last_change(later) > last_change(earlier) and set(_texts(later)) >= set(_texts(earlier))


def is_whole(conversation: Conversation) -> bool:
    codes = [notice["code"] for notice in conversation.get("notices", {}).values()]
    return not is_partial(conversation) and not any(code.startswith(_SIGNS_OF_LOSS) for code in codes)


def _rank(conversation: Conversation) -> tuple[bool, str, int, int]:
    authority = _AUTHORITY.get(conversation["source_type"], _LIVE)
    is_in_doubt = conversation["source_type"] == FROM_A_BUNDLE and conversation["warnings"]  # JSON keeps no codes
    return is_whole(conversation) and not is_in_doubt, last_change(conversation), _files(conversation), authority


def _files(conversation: Conversation) -> int:
    return sum("file" in part for message in conversation["messages"] for part in message["parts"])


def _texts(conversation: Conversation) -> list[str]:
    parts = [part for message in conversation["messages"] for part in message["parts"] if part["type"] != "unknown"]
    return [text for part in parts if (text := part["text"].strip() or part.get("name", ""))]
