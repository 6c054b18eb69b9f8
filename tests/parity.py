"""Run portable code in Chromium, transpiled as the build does it."""

import functools
import json
import os
import pickle
import uuid
from pathlib import Path

from selenium.common.exceptions import WebDriverException

from ctxport.locations import PACKAGE
from ctxport.toolchain.sites import load_site_modules
from ctxport.toolchain.transpiler.linker import Program, module_key

TESTS = Path(__file__).parent
RUN_FOLDER = None  # which all the processes of a run share; conftest.py sets it
# These and the sites import much the same, so they are transpiled together.
_TOGETHER = (
    *("accounts.portable", "bundle.filing", "faults.in_chromium", "manifests.in_browser", "sites.copying"),
    *("any_page.in_page", "dom.in_page", "screen.drawing", "screen.in_page", "html_page.in_browser"),
    *("core.recording", "everyday.zipping", "limits.in_browser", "page.lost_answers"),
    *("ctxport.core.errors", "ctxport.core.manifest.conditions"),
)

_CALL = """async (module, name, text) => {
  try {
    return JSON.stringify({value: await ctxport[module][name](...JSON.parse(text))});
  } catch (error) {
    return JSON.stringify({error: error?.stack && !error.__class__ ? error.stack : error.__str__()});
  }
}"""


@functools.cache
def _program(entries, tests):
    return Program(entries, (PACKAGE.parent, tests))


@functools.cache
def _shared_program(entries):
    """The first process that needs it leaves it for the others."""
    file = RUN_FOLDER / "program.pickle"
    if not file.exists():
        draft = file.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps(_program(entries, TESTS)))
        draft.replace(file)
    return pickle.loads(file.read_bytes())


class BrowserError(Exception):
    """What the transpiled function raised."""


class InChromium:
    """Modules from `src_py`, or from `tests` (as `core.semantics`), in an isolated world of the driver's page.

    The world is made again if the page has navigated since the last call. `after` is a script for it too.
    """

    def __init__(self, driver, *modules, after=""):
        self._driver = driver
        together = (*_TOGETHER, *load_site_modules())
        program = _shared_program(together) if set(modules) <= set(together) else _program(modules, TESTS)
        code = program.link(modules).code
        self._script = f'(() => {{"use strict"; const $ = globalThis.ctxport = {{}};\n{code}\n}})();\n{after}'
        self._world = self._name = None

    def call(self, module, function, *arguments):
        """The function's result, through JSON both ways."""
        request = ", ".join(map(json.dumps, [module_key(module), function, json.dumps(arguments)]))
        answer = json.loads(self._evaluate(f"({_CALL})({request}).then(text => text.toWellFormed())"))
        if "error" in answer:
            raise BrowserError(answer["error"])
        return answer.get("value")

    def _evaluate(self, expression):
        """After a navigation, the world's id names no world, or another one."""
        guarded = f"globalThis.worldName === '{self._name}' ? {expression} : null"
        try:
            if self._world and (answer := self._run(guarded)) is not None:
                return answer
        except WebDriverException as error:
            if not any(words in str(error) for words in ("Cannot find context", "no such execution context")):
                raise
        frame = self._driver.execute_cdp_cmd("Page.getFrameTree", {})["frameTree"]["frame"]
        made = self._driver.execute_cdp_cmd("Page.createIsolatedWorld", {"frameId": frame["id"]})
        self._world, self._name = made["executionContextId"], uuid.uuid4().hex
        self._run(f"globalThis.worldName = '{self._name}';\n{self._script}")
        return self._run(expression)

    def _run(self, expression):
        options = {"expression": expression, "contextId": self._world, "awaitPromise": True, "returnByValue": True}
        result = self._driver.execute_cdp_cmd("Runtime.evaluate", options)
        if "exceptionDetails" in result:
            raise BrowserError(result["exceptionDetails"])
        return result["result"].get("value")
