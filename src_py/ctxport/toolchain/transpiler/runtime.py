"""Transcrypt's runtime, with our patches, cut down to what the program uses."""

import re
from pathlib import Path

# The parts of the stock runtime that are right as they are.
_STOCK = {
    *("__getsm__", "__kwargtrans__", "__mod__", "property"),
    *("abs", "all", "any", "divmod", "hasattr", "hex", "range", "round", "setattr", "sum"),
    *("zip", "Array.prototype.append", "Array.prototype.insert", "Array.prototype.py_clear", "Array.prototype.py_copy"),
    *("String.prototype.lower", "String.prototype.upper"),
}
_HEAD = re.compile(r"""(?:function\*? |var )(\w+)|(\w+\.prototype\.\w+) =|method\((\w+), "(\w+)"|(\w+)\.\w+ =""")


def words(code: str) -> set[str]:
    return set(re.findall(r"[A-Za-z_]\w*", code))


def _definitions(code: str) -> dict[str, str]:
    """Top-level statements by what they define. Each starts in the first column."""
    definitions: dict[str, str] = {}
    code = re.sub(r"(?m)^export |^\s*//.*\n|^\s*__module__: __name__,\n", "", code)
    for statement in re.split(r"(?m)^(?=\w)", code):
        if head := _HEAD.match(statement):
            name = head[1] or head[2] or head[5] or f"{head[3]}.prototype.{head[4]}"
            definitions[name] = definitions.get(name, "") + statement
    return definitions


def trim_runtime(stock: str, wanted: set[str]) -> tuple[str, set[str]]:
    """The runtime for a program with these words in it, and the names that it defines."""
    patches = _definitions(Path(__file__).with_name("runtime_patches.js").read_text(encoding="utf-8"))
    available = {name: code for name, code in _definitions(stock).items() if name in _STOCK} | patches
    wanted = wanted | {"prepare"}
    while True:
        kept = {name: code for name, code in available.items() if name.rpartition(".")[2] in wanted}
        needed = wanted | words("".join(kept.values()))
        if needed == wanted:
            return "".join(kept.values()), {name for name in kept if "." not in name}
        wanted = needed
