"""Shorten the names in Transcrypt's output, which is regular enough to need no JavaScript parser."""

import itertools
import re
import string
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

STRING = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
# A name after a dot or `get`, or before a colon, is a property. Transcrypt puts a space before a conditional's colon.
_TOKEN = re.compile(rf"{STRING}|(?P<property>(?:(?<!\.\.)\.|\bget )[A-Za-z_]\w*|\b\w+:)|\b(?P<variable>[A-Za-z_]\w*)")
_PLAIN_FUNCTION = re.compile(
    rf"{STRING}|(?<!new )\bfunction (?:__lambda__ )?(?P<parameters>\([^()]*\)) \{{(?!\n.*\barguments\b)"
)
_QUOTED_KEY = re.compile(
    rf"(?<=[\w)\]])(?<!\breturn)(?<!\bof)(?<!\bawait)(?<!\byield) \['(?P<member>[A-Za-z_]\w*)'\]"
    rf"|'(?P<key>[A-Za-z]\w*)':|(?P<end>;\s*}})|{STRING}"
)
_DICT_LITERAL = re.compile(rf"(?P<call>(?<![\w.])dict )(?=\(\{{)|{STRING}")
_TEMPORARY = re.compile(r"__[a-z]+\d+__|_(?:n|end|items|_at)\d+")
_PRIVATE = re.compile(r"_[a-z]\w*")
_KEYWORDS = {"do", "if", "in", "of", "as"}


def short_names(names: Iterable[str], prefix: str = "", taken: Collection[str] = ()) -> dict[str, str]:
    """The commonest names get the shortest."""

    def candidates() -> Iterator[str]:
        for length in itertools.count(1):
            for letters in itertools.product(string.ascii_letters, repeat=length):
                yield prefix + "".join(letters)

    free = (name for name in candidates() if name not in taken and name not in _KEYWORDS)
    return {name: next(free) for name, _ in Counter(names).most_common()}


def _property(token: re.Match[str]) -> str:
    return (token["property"] or "").removeprefix("get ").strip(".:")


def private_attributes(code: str) -> list[str]:
    """But for those that are also named in a string, as by `getattr` or `super()`."""
    quoted = set(re.findall(r"'(_\w+)'", code))
    names = map(_property, _TOKEN.finditer(code))
    return [name for name in names if _PRIVATE.fullmatch(name) and name not in quoted]


def _unquote(found: re.Match[str]) -> str:
    return (
        f".{found['member']}"
        if found["member"]
        else f"{found['key']}:"
        if found["key"]
        else "}"
        if found["end"]
        else found[0]
    )


def shorten(code: str, declared: Collection[str], attributes: Mapping[str, str]) -> str:
    """Rename a module's own variables, and the program's private attributes."""
    code = _PLAIN_FUNCTION.sub(lambda found: f"{found['parameters']} => {{" if found["parameters"] else found[0], code)
    code = _DICT_LITERAL.sub(lambda found: "" if found["call"] else found[0], code)
    code = re.sub(r"(?m)^(\t*__accu\d+__)\.append ", r"\1.push ", code)
    variables = [token["variable"] for token in _TOKEN.finditer(code) if token["variable"]]
    own = [name for name in variables if name in declared or _TEMPORARY.fullmatch(name)]
    renamed = short_names(own, taken=set(variables) - set(own))

    def rename(token: re.Match[str]) -> str:
        if _property(token) in attributes:
            return token[0].replace(_property(token), attributes[_property(token)])
        return renamed.get(token["variable"], token[0])

    return _QUOTED_KEY.sub(_unquote, _TOKEN.sub(rename, code))
