"""A stand-in for gemini.google.com. A workspace is a second Google account, named by the place that it has at first."""

import json
import secrets
import zlib
from typing import Any
from urllib.parse import parse_qsl

from standins.chats import Chat
from standins.scripted import HIDDEN, Message, Scripted, exchanges, upload_in
from standins.standin import route
from standins.wire import Request, Response, text_response

ACCOUNT = r"(/u/\d+)?"
BUILD, SESSION = "boq_assistant-bard-web-server_20261020.05_p0", "-4417002218843571000"
INVALID, NO_ACCESS = 3, 7


def slots(values: dict[int, Any]) -> list[Any]:
    return [values.get(index) for index in range(max(values) + 1)]


def framed(entry: list[Any], status: int = 200) -> Response:
    frames = [[entry], [["di", 81], ["af.httprm", 80, "-1", 7]], [["e", 4, None, None, 190]]]
    lines = [json.dumps(frame, separators=(",", ":")) for frame in frames]
    return text_response(
        ")]}'\n\n" + "".join(f"{len(line) + 2}\n{line}\n" for line in lines), "application/json", status
    )


def candidate(answer: Message) -> list[Any]:
    fields: list[Any] = slots({0: f"rc_{answer.id}", 1: [answer.text], 8: [2], 12: [{"8": []}]})
    if answer.source:
        span = [[0, len(answer.text.encode())], [0, len(answer.text)]]
        page = [answer.source.url, answer.source.title, "https://example.org/favicon.ico", "A snippet"]
        fields[2] = [None, [[[answer.text, None, None, span], [1], [page], "spp_1"]]]
    return fields + [{"38": [[answer.thinking]]}] if answer.thinking else fields  # a sparse tail counts from 1


def turns(chat: Chat) -> list[Any]:
    """Oldest first."""
    written: list[Any] = []
    files: list[Any] = []
    parent = None
    for prompt, answer in exchanges(chat):
        ids, sent, reply = [f"c_{chat.id}", f"r_{prompt.id}"], [], None
        if prompt.upload:
            link = f"https://lh3.googleusercontent.com/{'gg-dl' if files else 'gg'}/{chat.id}_{prompt.id}"
            sent = [slots({1: 1, 2: prompt.upload.name, 3: link, 5: HIDDEN, 11: prompt.upload.media_type})]
        files = files + sent
        if answer:
            drafts = [["rc_0000000000000000", [HIDDEN]], candidate(answer)]
            reply = slots({0: drafts, 3: f"rc_{answer.id}", 12: [[[[None, [None, 0, answer.text]]]]], 21: "3.8 Flash"})
        asked = [prompt.text, None, None, None, [[None, None, None, sent or None, files] if files else []]]
        written.append([ids, parent, [asked, 2, None, 1], reply, [int(prompt.time), 0]])
        parent = [*ids, f"rc_{(answer or prompt).id}"]
    return written


class Gemini(Scripted):
    id = "gemini"
    name = "Gemini"
    hosts = ("gemini.google.com", "lh3.googleusercontent.com", "lh3.google.com", "work.fife.usercontent.google.com")
    layouts = ("linked", "jslog")
    session_cookie = "__Secure-1PSID"
    home = "/app"
    share_path = "/share/"

    def reset(self) -> None:
        super().reset()
        self.accounts = [None, "/u/1"]  # in the order of signing in, which is what `/u/N` counts
        self.tells_user = True

    def account_at(self, prefix: str | None) -> str | None:
        """A number past the last leads to the first."""
        number = int((prefix or "/u/0")[3:])
        return self.accounts[number if number < len(self.accounts) else 0]

    def user_id(self, account: str | None) -> str:
        return f"1{zlib.crc32(f'{self.user}{account}'.encode()):020}"

    def new_chat_id(self) -> str:
        return secrets.token_hex(8)

    def new_share_id(self) -> str:
        return secrets.token_hex(6)

    def new_message_id(self, number: int) -> str:
        return secrets.token_hex(8)

    def path_of(self, chat: Chat) -> str:
        number = self.accounts.index(chat.workspace)
        return f"{f'/u/{number}' if number else ''}{f'/gem/{chat.project}' if chat.project else '/app'}/{chat.id}"

    def token_of(self, account: str | None) -> str:
        return f"AK_{self.token}:{(account or '/u/0')[3:]}"

    @route(f"{ACCOUNT}/(?:app|gem|share|spark)(?:/.*)?")
    def app(self, request: Request, prefix: str | None) -> Response:
        account, values = self.account_at(prefix), {"cfb2h": BUILD, "FdrFJe": SESSION, "S06Grb": ""}
        if self.signed_in:
            user = self.user_id(account) if self.tells_user else ""
            values |= {"SNlM0e": self.token_of(account), "S06Grb": user, "oPEP7c": "demo@example.com"}
        data = json.dumps(values, separators=(",", ":"))
        return self.page_with(request, f'<script type="text/plain">window.WIZ_global_data = {data};</script>')

    @route(f"{ACCOUNT}/_/BardChatUi/data/batchexecute", "POST")
    def batch(self, request: Request, prefix: str | None) -> Response:
        account, form = self.account_at(prefix), dict(parse_qsl(request.body.decode()))
        try:
            [[[rpc, text, _, _]]] = json.loads(form["f.req"])
            arguments = json.loads(text)
        except (KeyError, TypeError, ValueError):
            rpc = arguments = None
        handler = {"hNvQHb": self.history, "MaZiqc": self.rows, "ujx1Bf": self.shared}.get(rpc)
        is_form = request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded")
        allowed = rpc == "ujx1Bf" or (self.has_session(request) and form.get("at") == self.token_of(account))
        if not (handler and is_form and allowed and request.query.get("rpcids") == rpc):
            return framed(["er", None, None, None, None, 400, None, None, None, INVALID], 400)
        payload = handler(account, arguments)
        if isinstance(payload, int):
            return framed(["wrb.fr", rpc, None, None, None, [payload], "generic"])
        return framed(["wrb.fr", rpc, json.dumps(payload, separators=(",", ":")), None, None, None, "generic"])

    @route(r"/(rd-)?(gg|gg-dl)/(\w+)_(\w+)(?:=s0)?")
    def image(self, request: Request, redirected: str | None, size: str, chat_id: str, message_id: str) -> Response:
        """Two redirects, the first through another host, and no CORS headers."""
        start, between = self.hosts[1], self.hosts[2 if size == "gg" else 3]
        if (request.host, redirected) in ((start, None), (between, "rd-")):
            onward = f"https://{start if redirected else between}/rd-{size}/{chat_id}_{message_id}"
            return Response(302, b"", {"Location": onward})
        return upload_in(self.chats.get(chat_id) if request.host == start else None, message_id)

    def history(self, account: str | None, arguments: list[Any]) -> Any:
        key, size, cursor = arguments[:3]
        if not key.startswith("c_") or not isinstance(size, int) or not isinstance(cursor, str | None) or cursor == "":
            return INVALID
        chat = self.chats.get(key[2:])
        if chat is None or chat.workspace != account:
            return NO_ACCESS
        newest_first = turns(chat)[::-1]
        page, following = self.paged(newest_first, cursor, size)
        overlap = [newest_first[newest_first.index(page[0]) - 1]] if cursor else []
        return [[*overlap, *page], following, None, []]

    def rows(self, account: str | None, arguments: list[Any]) -> Any:
        size, cursor, (pinned, *rest) = arguments
        chats = [chat for chat in self.listed(account) if pinned is None or chat.pinned == pinned]
        if len(rest) == 5:
            chats = [chat for chat in chats if f"c_{chat.id}" == rest[4]]
        page, following = self.paged(chats, cursor, size)
        rows = [
            slots({0: f"c_{c.id}", 1: c.title, 2: c.pinned or None, 5: [int(c.updated), 0], 7: c.project, 9: 1})
            for c in page
        ]
        return [None, following, rows] if rows else []

    def shared(self, account: str | None, arguments: list[Any]) -> Any:
        return [[None, turns(self.shares[arguments[1]])]] if arguments[1] in self.shares else NO_ACCESS
