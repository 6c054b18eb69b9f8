"""Gemini in Google Takeout: "My Activity" as JSON or as a web page, and Workspace's conversations."""

from typing import Any

from ctxport.desktop.imports.formats.format import Format
from ctxport.desktop.imports.formats.takeout import activity, page, workspace


def _is_activity(record: Any) -> bool:
    """Of any product, since one file may mix them."""
    return isinstance(record, dict) and (record.keys() >= {"header", "title", "time"} or "safeHtmlItem" in record)


_NAME = "Google Takeout's activity"
JSON = Format("takeout-json", "gemini", _NAME, _is_activity, activity.read, activity.gather, uploads=activity.UPLOADS)
PAGE = Format("takeout-html", "gemini", _NAME, page.fits, activity.read, activity.gather, page.records)
WORKSPACE = Format(
    "takeout-workspace", "gemini", "Gemini in Workspace", workspace.fits, workspace.read, uploads=workspace.UPLOADS
)
