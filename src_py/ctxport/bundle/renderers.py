"""The kinds of file that a conversation can become."""

from collections.abc import Callable
from typing import NotRequired

from typing_extensions import TypedDict

from ctxport.bundle.markdown import render
from ctxport.bundle.options import Bundle, Options
from ctxport.bundle.structured import render_json
from ctxport.core.model import Conversation


class Renderer(TypedDict):
    extension: str
    media_type: str
    render: Callable[[Conversation, Options, str], Bundle]
    """Also takes the time of the copy, as ISO 8601."""
    is_page: NotRequired[bool]
    """It is a web page, which takes its images in as data URLs."""


MARKDOWN: Renderer = {"extension": "md", "media_type": "text/markdown", "render": render}
JSON_FILE: Renderer = {"extension": "json", "media_type": "application/json", "render": render_json}
