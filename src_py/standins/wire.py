"""Requests and responses as plain values, so that a stand-in runs with or without a socket."""

import json
import time
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Request:
    method: str
    url: str
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    time: float = field(default_factory=time.monotonic)
    status: int | None = None  # of the answer, once there is one

    def __post_init__(self) -> None:
        self.headers = {name.lower(): value for name, value in self.headers.items()}
        parts = urlsplit(self.url)
        self.host = parts.hostname or ""
        self.path = unquote(parts.path) or "/"
        self.target = self.path + (f"?{parts.query}" if parts.query else "")
        self.query = dict(parse_qsl(parts.query, keep_blank_values=True))

    @property
    def cookies(self) -> dict[str, str]:
        pairs = (pair.strip().partition("=") for pair in self.headers.get("cookie", "").split(";"))
        return {name: value for name, _, value in pairs if name}

    def json(self) -> Any:
        if not self.headers.get("content-type", "").startswith("application/json"):
            raise Refusal(415, {"detail": "Expected application/json"})
        try:
            return json.loads(self.body)
        except ValueError:
            raise Refusal(400, {"detail": "Invalid JSON"}) from None

    def number(self, name: str, default: int, most: int | None = None) -> int:
        """A whole-number query parameter. Anything else is refused, as the sites' frameworks do."""
        text = self.query.get(name, str(default))
        if not text.isdecimal() or (most is not None and int(text) > most):
            raise Refusal(422, {"detail": [{"loc": ["query", name], "msg": "Input is not a valid integer in range"}]})
        return int(text)


@dataclass
class Response:
    status: int = 200
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    cookies: list[str] = field(default_factory=list)  # Set-Cookie lines
    delivery: Literal["whole", "dropped", "truncated", "stalled"] = "whole"

    @property
    def text(self) -> str:
        return self.body.decode()

    def json(self) -> Any:
        return json.loads(self.body)


class Refusal(Exception):
    """Raised anywhere in a route, to answer with a JSON error."""

    def __init__(self, status: int, body: Any, headers: dict[str, str] | None = None) -> None:
        super().__init__(status, body)
        self.response = json_response(body, status)
        self.response.headers.update(headers or {})


def json_response(value: Any, status: int = 200) -> Response:
    # Half a surrogate pair has no UTF-8 form; this handler writes it as the escape that JSON expects.
    body = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
    return Response(status, body, {"Content-Type": "application/json"})


def text_response(text: str, content_type: str = "text/html", status: int = 200) -> Response:
    return Response(status, text.encode(errors="replace"), {"Content-Type": f"{content_type}; charset=utf-8"})
