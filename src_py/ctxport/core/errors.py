"""Every way that reading a conversation can fail, and what to tell the user."""

from typing import Literal

from typing_extensions import TypedDict

Kind = Literal[
    "not_a_conversation",
    "no_id_yet",
    "signed_out",
    "forbidden",
    "not_found",
    "rate_limited",
    "offline",
    "timeout",
    "challenge",
    "server_error",
    "too_large",
    "empty",
    "changed",
    "nothing_in_format",
    "cancelled",
    "clipboard",
    "reload_needed",
    "tab_gone",
    "invalid_manifest",
    "internal",
]

MESSAGES: dict[Kind, str] = {
    "not_a_conversation": "This is not a {site} conversation. Open one, then copy again.",
    "no_id_yet": "This chat has no id yet. Wait until {site} has saved it, then copy again.",
    "signed_out": "You are signed out of {site}. Sign in, then copy again.",
    "forbidden": "{site} denies this account access to the conversation. Switch to the account that owns it.",
    "not_found": "{site} could not find this conversation. It may be deleted, or belong to another workspace.",
    "rate_limited": "{site} is limiting requests. Wait {detail} seconds, then copy again.",
    "offline": "{site} could not be reached. Check your connection, then copy again.",
    "timeout": "{site} took too long to answer. Try again in a moment.",
    "challenge": "{site} wants to check your browser. Reload the page, pass the check, then copy again.",
    "server_error": "{site} is having trouble ({detail}). Try again in a few minutes.",
    "too_large": "This {site} conversation is too large to read ({detail}). Use the site's own data export.",
    "empty": "This conversation is empty. Send a message first.",
    "changed": "{site} has changed how it answers ({detail}). Update CtxPort, or report this if it is current.",
    "nothing_in_format": "This conversation has nothing to show in the {detail} format. Choose another format.",
    "cancelled": "Cancelled. The clipboard is unchanged.",
    "clipboard": "The browser refused to write to the clipboard. Click the page, then copy again.",
    "reload_needed": "CtxPort was updated or turned off. Reload this page, then copy again.",
    "tab_gone": "The site's tab was closed or reloaded before it answered. Try again.",
    "invalid_manifest": "The manifest of {site} is not valid: {detail}",
    "internal": "CtxPort failed unexpectedly ({detail}). Reload the page, and report this if it happens again.",
}


class Failure(TypedDict):
    """An error as plain data, to be stored or sent."""

    kind: Kind
    site: str
    detail: str
    message: str


class CtxPortError(Exception):
    """`kind` names the cause. `code` is `E-PARSE-001` for a URL without a conversation, else `E-PARSE-005`."""

    def __init__(self, kind: Kind, site: str = "", detail: str = "") -> None:
        self.kind = kind
        self.site = site
        self.detail = detail
        self.code = "E-PARSE-001" if kind in ("not_a_conversation", "no_id_yet") else "E-PARSE-005"
        self.message = MESSAGES[kind].replace("{site}", site).replace("{detail}", detail)
        super().__init__(self.message)


def as_failure(error: object) -> Failure:
    known = error if isinstance(error, CtxPortError) else CtxPortError("internal", "", str(error))
    return {"kind": known.kind, "site": known.site, "detail": known.detail, "message": known.message}


def stops_the_rest(kind: Kind) -> bool:
    """Whether the next conversation would fail the same way, so that asking for it only adds load."""
    return kind in ("signed_out", "rate_limited", "challenge", "cancelled", "reload_needed")
