"""What the two webmail stand-ins share: mails, and a page that draws them."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import quote

from standins.standin import StandIn
from standins.wire import Response, text_response


@dataclass
class Mail:
    id: str
    subject: str
    name: str
    address: str
    bodies: list[str]  # several make a thread
    unread: bool = False
    in_inbox: bool = True
    files: dict[str, str] = field(default_factory=dict)


class ChatlessSite(StandIn):
    def _no_chats(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError(f"{self.name} has no chats")

    compose = adopt = turns_of = path_of = _no_chats


class Mailbox(ChatlessSite):
    def reset(self) -> None:
        super().reset()
        self.mails: list[Mail] = []

    def find(self, query: str | None) -> list[Mail]:
        """The inbox, or the mails that hold `query`."""
        if query is None:
            return [mail for mail in self.mails if mail.in_inbox]
        return [mail for mail in self.mails if query.casefold() in " ".join([mail.subject, *mail.bodies]).casefold()]

    def mail(self, mail_id: str) -> Mail | None:
        return next((mail for mail in self.mails if mail.id == mail_id), None)

    def app(self) -> Response:
        folder = Path(__file__).parent
        script = "".join((folder / name).read_text(encoding="utf-8") for name in ("draw.js", f"{self.id}.js"))
        head = f'<!doctype html><title>{self.name}</title><body><script type="module">'
        return text_response(f"{head}const layout = {json.dumps(self.layout)};\n{script}</script>")


def attachment(name: str, content: bytes) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name)}"
    return Response(200, content, {"Content-Type": "application/octet-stream", "Content-Disposition": disposition})
