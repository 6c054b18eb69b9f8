"""What the user typed, as an FTS5 expression. Every word goes in quotes, so nothing that they type is an error."""

import itertools
import re
from dataclasses import dataclass

from ctxport.desktop.library.words import DENSE, GAP, folded

MOST_TERMS = 64
"""Of a longer query, the rest is left out."""
_SHORTEST_START = 3  # a shorter one begins so many words that the search would be slow

_QUOTED = re.compile('["“”„«»「」]([^"“”„«»「」]*)["“”„«»「」]')
_PART_OF_A_WORD = re.compile(f"[^\\W_]|[{DENSE}]")
_LETTERS = f"[^\\s{DENSE}!-/:-@[-`{{-~\u2000-\u206f\u3000-\u3040]+"
# What a dot, a hyphen or an underscore joins is one phrase, as in `os.path` and `snake_case`.
_TERM = re.compile(f"([{DENSE}]+)|{_LETTERS}(?:[-_./:'\u2019]+{_LETTERS})*\\*?")
# The index must keep one character for one, so it is the query that tries both spellings.
_LIGATURES = {"ss": "ß", "oe": "œ", "ae": "æ"}
_SPELLED_OUT = str.maketrans({ligature: letters for letters, ligature in _LIGATURES.items()})
_MOST_LIGATURES = 3  # in a word or a phrase. Each doubles its spellings
_CLITIC = re.compile("['\u2019](?:s|d|ll|m|re|ve)$")
_STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be been before being both but by can could did do does doing
    during for from had has have he her hers him his how i if in into is it its me my of on or our she should so than
    that the their them then there these they this those to was we were what when where which while who whom whose why
    will with would you your""".split()  # noqa: SIM905
)
_MONTHS = """january february march april may june july august september october november december""".split()  # noqa: SIM905
_MONTH_BY_NAME = re.compile(rf"\b(?:{'|'.join(_MONTHS)})\b")
_MAY_THE_VERB = re.compile(r"(?<![0-9] )(?<!\bin )(?<!\bof )(?<!last )\bmay\b(?!,? [0-9])")
_YEAR = re.compile(r"(?<![0-9a-z])20[2-9][0-9](?![0-9a-z])")
_MONTH_BY_NUMBER = re.compile(r"(?<![0-9])(1[0-2]|0?[1-9]) ?[月월]")


@dataclass(frozen=True)
class Query:
    phrases: list[str]
    """All must occur."""
    terms: list[str]
    """Any may."""
    years: list[str]
    months: list[str]
    """Those that it names, as in an ISO date. Chats of that time rank higher."""

    def of_chats(self) -> str:
        """`""` if it has no words."""
        if not (self.phrases and self.terms):
            return " AND ".join(self.phrases) or " OR ".join(self.terms)
        # FTS5 has no optional words. Each phrase is named twice for that, so each term is too, to weigh the same.
        return " AND ".join([*self.phrases, f"({' OR '.join(self.phrases + 2 * self.terms)})"])

    def of_turns(self) -> str:
        return " OR ".join(self.phrases + self.terms)


def parse(typed: str) -> Query:
    text = folded(typed).replace(GAP, "").lower()
    phrases = [found[1] for found in _QUOTED.finditer(text) if _PART_OF_A_WORD.search(found[1])]
    words = [term for found in _TERM.finditer(_QUOTED.sub(" ", text)) for term in _terms_in(found)]
    telling = [word for word in words if word not in _STOP_WORDS]
    named = _MONTH_BY_NAME.findall(_MAY_THE_VERB.sub("", text))
    months = [_MONTHS.index(name) + 1 for name in named] + _MONTH_BY_NUMBER.findall(text)
    return Query(
        _in_quotes(phrases),
        _in_quotes(telling if telling or phrases else words),
        sorted(set(_YEAR.findall(text))),
        sorted({f"{int(month):02}" for month in months}),
    )


def _terms_in(found: re.Match[str]) -> list[str]:
    """Nothing shows where the words of a dense run end, so each pair of its characters is taken for one."""
    run = found[1]
    if not run:
        word = found[0].removesuffix("*")
        is_start = word != found[0] and len(word) >= _SHORTEST_START and word not in _STOP_WORDS
        return [_CLITIC.sub("", word)] + [found[0]] * is_start
    return [run[start : start + 2] for start in range(max(1, len(run) - 1))]


def _in_quotes(texts: list[str]) -> list[str]:
    return [_in_any_spelling(text) for text in list(dict.fromkeys(texts))[:MOST_TERMS]]


def _in_any_spelling(text: str) -> str:
    pieces = re.split(f"({'|'.join(_LIGATURES)})", text.translate(_SPELLED_OUT), maxsplit=_MOST_LIGATURES)
    choices = [(piece, _LIGATURES.get(piece, piece)) for piece in pieces]
    spellings = dict.fromkeys([text, *map("".join, itertools.product(*choices))])
    return "(" + " OR ".join(f'"{folded(each)}"' + "*" * text.endswith("*") for each in spellings) + ")"
