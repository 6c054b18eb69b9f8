"""Every regex of the extension, and the lines that are hardest for each."""

import ast
import importlib
import re
from re import _compiler, _parser

from ctxport.core.manifest.field_types import Pattern
from ctxport.core.runtime.boundary import Regex
from ctxport.locations import PACKAGE
from ctxport.toolchain.schema import values_of_type
from ctxport.toolchain.sites import load_site_modules
from limits.growth import Line

_SAMPLES = "a1 A`-<[\\\n" + "".join(map(chr, range(0x10001)))


def _held_by(value):
    if isinstance(value, list | tuple):
        return [regex for member in value for regex in _held_by(member)]
    return [value] if isinstance(value, Regex) else []


def _written_in(path):
    """Code that only a browser can import has its patterns as literals."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        is_call = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("Regex", "pattern")
        if is_call and all(isinstance(argument, ast.Constant) for argument in node.args):
            yield Regex(*(argument.value for argument in node.args))


def regexes_by_module():
    """As compiled for CPython. Each is listed under the module that holds it, a manifest's under its site."""
    found = {}
    for path in sorted(PACKAGE.rglob("*.py")):
        steps = path.relative_to(PACKAGE.parent).with_suffix("").parts
        module = ".".join(steps).removesuffix(".__init__")
        found[module] = list(_written_in(path))
        if steps[1] in ("core", "bundle", "sites") and not module.endswith("_browser"):
            found[module] += _held_by(list(vars(importlib.import_module(module)).values()))
    for module, entry in load_site_modules().items():
        found[module] += map(Regex, values_of_type(entry["manifest"], Pattern))
    return {module: {regex._pattern for regex in regexes} for module, regexes in found.items() if regexes}


def lines_for(pattern):
    """Each loop fed for ever, each start of a match repeated without its end, and whole matches in a row."""
    lines = set()
    for fewest in (0, 1):
        lines.add(Line(_sample(_parser.parse(pattern.pattern), "", lines, fewest)))
    return sorted(line for line in lines if line.unit)


def _sample(items, before, lines, fewest):
    """A text that matches, with each optional piece there `fewest` times. It adds to `lines` on its way."""
    text = ""
    for item in items:
        kind, argument = item[0].name, item[1]
        if kind == "LITERAL":
            text += chr(argument)
        elif kind in ("IN", "ANY", "NOT_LITERAL"):
            text += _compiler.compile(_parser.SubPattern(items.state, [item]), re.ASCII).search(_SAMPLES)[0]
        elif kind == "BRANCH":
            choices = [_sample(choice, before + text, lines, fewest) for choice in argument[1]]
            lines.update(Line(before + text + choice) for choice in choices[:4])
            text += choices[0]
        elif kind == "SUBPATTERN":
            text += _sample(argument[3], before + text, lines, fewest)
        elif kind == "ASSERT" and argument[0] > 0:
            _sample(argument[1], before + text, lines, fewest)
        elif kind.endswith("_REPEAT"):
            lead = before + text
            unit = _sample(argument[2], lead, lines, fewest)
            if argument[1] == _parser.MAXREPEAT:
                lines.update([Line(unit, lead), Line(" ", lead), Line(lead), Line(lead + unit)])
            text += unit * max(argument[0], fewest)
    return text
