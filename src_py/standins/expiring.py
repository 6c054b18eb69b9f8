"""A base for stand-ins whose bearer tokens expire, and are renewed only by loading the app."""

import base64
import json
import time
from abc import abstractmethod
from typing import ClassVar

from standins import shell
from standins.chats import new_id
from standins.scripted import Scripted
from standins.standin import route
from standins.wire import Request, Response, text_response

LATE_SCRIPT = shell.PREFIX + "renew.js"


def jwt(expires: float, subject: str, claim: str = "sub") -> str:
    claims = {"exp": int(expires), claim: subject, "jti": new_id(), "name": "示例?>~"}  # which needs base64's - and _
    pieces = [json.dumps(piece, ensure_ascii=False).encode() for piece in ({"alg": "HS256"}, claims, "signature")]
    return ".".join(base64.urlsafe_b64encode(piece).decode().rstrip("=") for piece in pieces)


class Expiring(Scripted):
    subject_claim: ClassVar[str] = "sub"

    def reset(self) -> None:
        super().reset()
        self.token_life = 900.0  # seconds. Below zero, a tab gets the token that it would hold after standing idle
        self.renewal_ms = 0  # how long after loading the app stores its token
        self._tokens: dict[str, tuple[float, str]] = {}  # each one's expiry and subject

    @abstractmethod
    def keeps(self) -> dict[str, str | None]:
        """What the app has in local storage once it has started."""

    def issue(self, subject: str) -> tuple[str, float]:
        """A live token and its expiry. As on the sites, a new one is made only when it is needed."""
        live = [
            (token, ends) for token, (ends, whose) in self._tokens.items() if whose == subject and ends > time.time()
        ]
        if live:
            return live[-1]
        ends = time.time() + self.token_life
        token = jwt(ends, subject, self.subject_claim)
        self._tokens[token] = (ends, subject)
        return token, ends

    def revoke(self) -> None:
        """Refuse every token so far, whatever expiry it states."""
        self._tokens = {}

    def bearer(self, request: Request) -> str | None:
        """Whose live token the request has. A user's tokens end with signing out."""
        ends, subject = self._tokens.get(request.headers.get("authorization", "").removeprefix("Bearer "), (0, ""))
        return (
            subject
            if ends > time.time() and (subject == "guest" or (subject == self.user and self.signed_in))
            else None
        )

    def local_storage(self) -> dict[str, str | None]:
        return {} if self.renewal_ms else self.keeps()

    @route("/(?:c/[^/]+|chat/[^/]+)?")
    def app(self, request: Request) -> Response:
        return self.page_with(request, f'<script src="{LATE_SCRIPT}"></script>' if self.renewal_ms else "")

    def handle(self, request: Request) -> Response:
        if request.path != LATE_SCRIPT:
            return super().handle(request)
        store = "([key, value]) => value === null ? localStorage.removeItem(key) : localStorage.setItem(key, value)"
        script = f"setTimeout(() => Object.entries({json.dumps(self.keeps())}).forEach({store}), {self.renewal_ms})"
        return text_response(script, "text/javascript")
