"""The part of the manifest schema that says how to read a conversation from HTML."""

from typing_extensions import TypedDict


class DomSource(TypedDict):
    message_selector: str
