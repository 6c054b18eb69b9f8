"""Packs to try, and the sites that they are for."""

import functools
import json

from ctxport.core.manifest.paths import set_by_path
from ctxport.core.packs import pack_of
from ctxport.core.validation.faults import in_english
from ctxport.core.validation.judging import judge
from ctxport.toolchain.sites import load_site_modules, pack_schema
from standins.mail.mailbox import ChatlessSite
from standins.standin import route
from standins.wire import Response, text_response

MODULES = load_site_modules()
BUILT_IN = [entry["manifest"] for entry in MODULES.values()]
SCHEMA = pack_schema(MODULES)
PAGE_ONLY = {
    "id": "parley",
    "version": "1.0.0",
    "name": "Parley",
    "urls": {"host_permissions": ["https://parley.test/*"], "conversation_url_patterns": [r"/talk/(\w+)"]},
    "dom": {"user": {"selector": ".asked"}, "assistant": {"selector": ".told"}},
}
WITH_API = {key: value for key, value in PAGE_ONLY.items() if key != "dom"} | {
    "auth": {"method": "cookie-session"},
    "endpoint": {"url_template": "https://parley.test/api/{conversation_id}"},
    "parsing": {
        "role": {"field": "who", "mapping": {"me": "user", "bot": "assistant"}},
        "content": {"messages_path": "lines", "text_path": "said"},
    },
    "injection": {"copy_button": {"selectors": ["header"]}},
    "theme": BUILT_IN[0]["theme"],
}
REPLY = {"lines": [{"who": "me", "said": "Which tide?"}, {"who": "bot", "said": "The **neap** tide."}]}


def edited(pack, **changes):
    """The pack's text. A change's name is its path, with `__` for the dots."""
    pack = json.loads(pack if isinstance(pack, str) else json.dumps(pack))
    for path, value in changes.items():
        set_by_path(pack, path.replace("__", "."), value)
    return json.dumps(pack, indent=2)


@functools.cache
def exported(site):
    return pack_of(next(manifest for manifest in BUILT_IN if manifest["id"] == site))


def standing_of(text):
    return judge(text, BUILT_IN, [], SCHEMA)


def faults_of(text):
    return [in_english(found) for found in standing_of(text)["faults"]]


def with_messages_moved(reply):
    """Claude's reply, after a change that CtxPort does not know of."""
    return {"turns" if key == "chat_messages" else key: value for key, value in reply.items()}


class Parley(ChatlessSite):
    id = name = "parley"
    hosts = ("parley.test", "elsewhere.test")

    @route("/(?:talk|chat)/.*")
    def page(self, request):
        turns = "<div class=asked>Which tide?</div><div class=told><p>The <b>neap</b> tide.</p></div>"
        return text_response(f"<!doctype html><title>Tides</title><header>Parley</header><main>{turns}</main>")

    @route("/api/.*")
    def chat(self, request):
        return REPLY

    @route("/via/([a-z.]+)/(.*)")
    def redirect(self, request, host, path):
        return Response(302, headers={"Location": f"https://{host}/{path}"})
