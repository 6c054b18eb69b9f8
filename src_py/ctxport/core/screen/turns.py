"""A drawn turn, as phrases that can be looked for in Markdown as it stands.

A phrase ends at any punctuation and at any element's edge. So marks, escapes, entities and curled quotes are never in
one, and the conversation, which may be megabytes long, needs no preparing.
"""

from ctxport.core.model import Message, Role
from ctxport.core.runtime.boundary import Regex, folded

SUBSTANTIAL = 80
"""Letters in a row. Labels, counters and times are shorter."""
COMMON = 12
"""So short a phrase is found in any text by chance."""

_WORD = r"[0-9A-Za-z\u00c0-\u1fff\uac00-\ud7a3]{1,24}"
_PHRASE = Regex(_WORD + "(?: " + _WORD + r"){0,4}|[\u3041-\uabff]{1,12}")
_BETWEEN_WORDS = Regex(r"[^0-9a-z\u00c0-\u1fff\u3041-\ud7a3]+")
_SMALL = r"[a-z\u00df-\u1fff\uac00-\ud7a3]"
_SPEECH = Regex(rf" {_SMALL}\S* {_SMALL}|[\u3041-\u3096]{{2}}|[\u4e00-\u9fff]{{6}}")
_SHORTEST_ID = 8  # a small number may be the row's place in a list
_DENSE = "\u3041"
_BESIDE_THE_MESSAGE = ("thinking", "tool_call", "tool_result", "unknown")


class Turn:
    def __init__(self, role: Role, text: str, ids: list[str], position: int) -> None:
        self.role = role
        self.position = position
        """Among the elements that the page has for messages."""
        self.ids = ids
        """The values of the `id_attributes` on and around its element."""
        self.text = text
        self.phrases = phrases_in(text)
        self.weight = weight_of(self.phrases)

    def id_words(self) -> list[str]:
        """What may be a message's id, the likeliest first."""
        words = [word for value in self.ids for word in reversed(value.replace(",", " ").split())]
        words += [word.partition("-")[2] for word in words]  # such as `message-<id>`
        return [word for word in words if len(word) >= _SHORTEST_ID]


def phrases_in(text: str) -> list[str]:
    return _PHRASE.texts(text)


def weight_of(phrases: list[str]) -> int:
    """In letters. A Chinese, Japanese or Korean character says as much as three."""
    return sum([len(phrase) * (3 if phrase >= _DENSE else 1) for phrase in phrases])


def absent(phrases: list[str], text: str) -> list[str]:
    """A page may join lines, or change a letter's case or form. That is allowed for only when a phrase is missed."""
    missed = [phrase for phrase in phrases if phrase not in text]
    letters = _letters_of(text) if missed else ""
    return [phrase for phrase in missed if _letters_of(phrase) not in letters]


def _letters_of(text: str) -> str:
    return _BETWEEN_WORDS.sub(folded(text), "")


def is_speech(phrase: str) -> bool:
    """As opposed to what a file's tile says of it, such as "PDF" or "Microsoft Word document"."""
    return _SPEECH.test(phrase)


def holds_all(text: str, phrases: list[str]) -> bool:
    return all(phrase in text for phrase in phrases)


def holds_most(text: str, phrases: list[str]) -> bool:
    return 2 * weight_of(absent(phrases, text)) <= weight_of(phrases)


def prose_of(message: Message) -> str:
    return "\n\n".join([part["text"] for part in message["parts"] if part["type"] == "text"])


def all_text_of(message: Message) -> str:
    """A page may draw any of it: unfolded thinking, a tool's output, the name of a file or of a source.

    Words that a blank message has only in a placeholder have moved there, and do not count.
    """
    parts = [part for part in message["parts"] if part["type"] != "unknown" or not is_blank(message)]
    texts = [part.get("name", "") + "\n" + part["text"] for part in parts]
    return "\n".join(texts + [source["title"] for source in message["sources"]] + [message.get("author", "")])


def is_blank(message: Message) -> bool:
    """It has nothing that could be what a page draws as the message."""
    return all(part["type"] in _BESIDE_THE_MESSAGE and not part.get("shown") for part in message["parts"])
