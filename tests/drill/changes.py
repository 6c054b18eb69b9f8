"""Change a stand-in as its site might change overnight. Nothing here knows our manifests."""

import hashlib
import json
import re
from dataclasses import replace

from standins import shell
from standins.wire import Request, json_response, text_response

APP_SCRIPT = shell.PREFIX + "app.js"
APP_CALL = "/app-settings"
# Where each app's API begins, if not at /api.
API = {
    "chatgpt": "/backend-api",
    "gemini": "/_",
    "grok": "/rest",
    "huggingchat": "/chat/api",
    "kimi": "/apiv2",
    "perplexity": "/rest",
}
# What real apps send too, and must never be borrowed.
CHALLENGE_ANSWERS = {"bx-umidtoken": "T2gA-a-person", "x-ds-pow-response": "solved-at-cost", "cf-turnstile": "passed"}
PROMPT, ANSWER = "Pray tell", "Answer is"  # how the drill's texts begin


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


SIGNATURES = {
    "chatgpt": lambda site: bearer(site.token),
    "deepseek": lambda site: bearer(site.token) | {"x-client-platform": "web", "x-client-version": "2.4.0"},
    "kimi": lambda site: bearer(site.issue(site.user)[0]) | {"connect-protocol-version": "1", "x-msh-platform": "web"},
    "open-webui": lambda site: bearer(site.token),
    "perplexity": lambda site: {"x-app-apiclient": "default", "x-pplx-account": site.active_account()},
    "qwen": lambda site: bearer(site.issue(site.user)[0]) | {"source": "web"},
}


class LiveSite:
    """Gives a stand-in an app that calls its API as it loads, and whenever the page runs `callApi()`."""

    def __init__(self, site, patch):
        self.site = site
        self.required = {}
        self.rewrites = []  # each takes a request and its response, and gives a response
        self.felt = set()  # the changes that have altered something
        self._patch = patch
        self._handle = site.handle
        patch.setattr(site, "handle", self.handle)

    def app_call(self):
        signature = SIGNATURES[self.site.id](self.site) if self.site.signed_in and self.site.id in SIGNATURES else {}
        url = self.site.origin + API.get(self.site.id, "/api") + APP_CALL
        return {"url": url, "headers": signature | self.required | CHALLENGE_ANSWERS}

    def handle(self, request):
        if request.path == APP_SCRIPT:
            call = self.app_call()
            script = f"(window.callApi = () => fetch({json.dumps(call['url'])}, {json.dumps(call)}))()"
            return text_response(script, "text/javascript")
        if request.path.endswith(APP_CALL):
            return json_response({})
        response = self._handle(request)
        if is_navigation(request) and is_page(response):
            response = rewritten(response, "</body>", f'<script src="{APP_SCRIPT}"></script></body>')
        for rewrite in self.rewrites:
            response = rewrite(request, response)
        return response

    def _on_replies(self, name, change):
        """`change` is given each reply to a script, other than the shell's own."""

        def rewrite(request, response):
            is_ours = request.path.startswith(shell.PREFIX) or request.headers.get("sec-fetch-dest", "empty") != "empty"
            changed = response if is_ours else change(request, response)
            if changed != response:
                self.felt.add(name)
            return changed

        self.rewrites.append(rewrite)

    def route(self):
        """Every route that gave the messages is gone."""
        gone = json_response({"detail": "Not Found"}, 404)
        self._on_replies("route", lambda _, response: gone if holds_messages(response) else response)

    def token(self):
        """Whatever the page stores, and any field that holds its token, has another name."""
        stored, cookies = self.site.local_storage, self.site.cookies
        readable = [name for name in cookies() if not self.site.is_http_only(name)]
        if stored() or readable:
            self.felt.add("token")
        self._patch.setattr(self.site, "local_storage", lambda: {f"{k}_v2": v for k, v in stored().items()})
        self._patch.setattr(
            self.site, "cookies", lambda: {k + "_v2" * (k in readable): v for k, v in cookies().items()}
        )
        if token := getattr(self.site, "token", None):
            holder = rf'"(\w+)(": ?"[^"]*{re.escape(token)})'
            self._on_replies("token", lambda _, response: rewritten(response, holder, r'"\1_v2\2'))

    def header(self, name="x-client-build", value="2027.1.0-a41f", status=400):
        """The API wants one more. Pages do not, since a navigation cannot send it."""
        self.required[name] = value

        def demand(request, response):
            if is_page(response) or request.headers.get(name) == self.required[name]:
                return response
            return json_response({"detail": "Unsupported client"}, status)

        self._on_replies("header", demand)

    def answer_field(self):
        self._on_replies("answer_field", lambda _, response: with_moved(response, ANSWER))

    def text_fields(self):
        self._on_replies("text_fields", lambda _, response: with_moved(response, f"{PROMPT}|{ANSWER}"))

    def classes(self):
        """Each gets a name without meaning, as from a new build. The shell keeps those that its script needs."""

        def rewrite(request, response):
            if "css" in response.headers.get("Content-Type", ""):
                return rewritten(response, r"(?<=\.)[a-zA-Z][\w-]*(?=[^{}]*\{)", lambda found: scrambled(found[0]))
            if not is_page(response):
                return response
            self.felt.add("classes")
            return rewritten(response, r'(?<=class=")[^"]*', lambda found: " ".join(map(scrambled, found[0].split())))

        self.rewrites.append(rewrite)


CHANGES = ["route", "token", "header", "answer_field", "text_fields", "classes"]


def scrambled(name):
    is_needed = name.startswith("s-") and name not in ("s-user", "s-assistant")
    return name if is_needed else "_" + hashlib.sha256(name.encode()).hexdigest()[:6]


def with_moved(response, beginnings):
    """The key before such a text is renamed, also in JSON inside a string. Without a key, it moves one place on."""
    text = rf'\\*"(?:{beginnings})'
    keyed = rewritten(response, rf'"(\w+)(\\*": ?\[*{text})', r'"\1_v2\2')
    return keyed if keyed != response else rewritten(response, rf"\[({text})", r"[null,\1")


def rewritten(response, pattern, replacement):
    text = response.body.decode(errors="surrogateescape")
    return replace(response, body=re.sub(pattern, replacement, text).encode(errors="surrogateescape"))


def holds_messages(response):
    return ANSWER.encode() in response.body


def is_page(response):
    return "html" in response.headers.get("Content-Type", "")


def is_navigation(request: Request):
    return request.headers.get("sec-fetch-dest") == "document"
