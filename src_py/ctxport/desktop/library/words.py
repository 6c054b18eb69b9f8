"""A chat's text as the index takes it.

The index keeps no text, so a chat is taken out by naming its words again. A change to what this module gives therefore
needs a new version of the library, whose migration builds the index anew.
"""

import re
from unicodedata import ucd_3_2_0  # which, unlike the current tables, is the same in every Python

from ctxport.core.model import Conversation, Message

GAP = "\u2063"
"""Stands around each character of a script that has no spaces, so that a word of any length is a phrase."""
OPENS, CLOSES = "\u2061", "\u2062"
"""No folded text has these, so they can mark a match."""
DENSE = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003ffff"
    "\U000f0000-\U000fffff"  # which stand for `_SYMBOLS`
)

# Currencies and emoji. SQLite drops the older ones, and takes the newer for letters of the word beside them.
_SYMBOLS = "\u20a0-\u20cf\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
_PLUS, _SHARP = "\ue02b", "\ue023"
"""Letters to SQLite, so that C++, C# and F# are more than C and F."""
_PLUSES_OF_A_NAME = re.compile(r"\+\+(?<=[cC]..)(?<![A-Za-z0-9_]...)")
_SHARP_OF_A_NAME = re.compile(r"#(?<=[cCfF].)(?<![A-Za-z0-9_]..)")
_GREEK_AND_WIDE = [*range(0x386, 0x3CF), *range(0xFF01, 0xFF9E)]
_ALEFS = [0x622, 0x623, 0x625]
_VOWEL_POINTS = [*range(0x591, 0x5BE), 0x5C1, 0x5C2, *range(0x64B, 0x653)]  # of Hebrew and Arabic
# What SQLite does not fold itself. One character stands for one, so a match can be found again in the text as written.
_PLAIN = (
    {chr(code): ucd_3_2_0.normalize("NFKD", chr(code))[0] for code in _GREEK_AND_WIDE + _ALEFS}
    | dict(zip("øØłŁđĐħĦıёЁ", "oOlLdDhHiеЕ", strict=True))
    | dict.fromkeys(["\xad", *map(chr, _VOWEL_POINTS)], "\u0301")  # which SQLite leaves out of a word
    | dict.fromkeys([GAP, OPENS, CLOSES, *"\ufe0f\u20e3\u2066\u2067\u2068\u2069"], " ")
)
_UNFOLDED = re.compile(f"[{re.escape(''.join(key for key, plain in _PLAIN.items() if key != plain))}{_SYMBOLS}]")
_DENSE_RUN = re.compile(f"[{DENSE}{_PLUS}{_SHARP}]+")


def folded(text: str) -> str:
    """Without its `GAP`s, it is as long as the text."""
    text = text.replace("\0", " ")
    if not text.isascii():
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")  # a record joins halves too
        text = _UNFOLDED.sub(lambda found: _PLAIN.get(found[0]) or chr(0xF0000 + ord(found[0]) % 0x10000), text)
    text = _SHARP_OF_A_NAME.sub(_SHARP, _PLUSES_OF_A_NAME.sub(2 * _PLUS, text))
    return text if text.isascii() else _DENSE_RUN.sub(lambda found: GAP + GAP.join(found[0]) + GAP, text)


def text_of(message: Message) -> str:
    """What a copy shows of it by default."""
    texts = [message.get("author", "")]
    for part in message["parts"]:
        if part["type"] in ("text", "document", "image", "attachment") or part.get("shown"):
            texts += [part.get("name", ""), part["text"]]
    return "\n".join(text for text in texts + [source["title"] for source in message["sources"]] if text)


def columns_of(conversation: Conversation, others: list[Conversation]) -> list[str]:
    """The row of `words` for a chat, given its current version and the others."""
    said = [(message["role"], text_of(message)) for message in conversation["messages"]]
    known = {text for _, text in said}
    replaced = dict.fromkeys(text for other in others for text in map(text_of, other["messages"]) if text not in known)
    by_role = ["\n".join(text for speaker, text in said if speaker == role) for role in ("user", "assistant")]
    return [folded(text) for text in (conversation["title"], *by_role, "\n".join(replaced))]
