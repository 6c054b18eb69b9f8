"""Call a site's hooks so that an exception, or an answer of the wrong type, becomes an error that names the hook."""

from collections.abc import Callable
from typing import Any

from ctxport.core.errors import CtxPortError
from ctxport.core.hooks import AdapterHooks, HookContext
from ctxport.core.manifest.paths import is_number
from ctxport.core.runtime.boundary import field, is_pending

_PART_TYPES = ("text", "thinking", "tool_call", "tool_result", "document", "image", "attachment", "unknown")


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _are(values: Any, fits: Callable[[Any], bool]) -> bool:
    return isinstance(values, list) and all(fits(value) for value in values)


def _is_part(part: Any) -> bool:
    return field(part, "type") in _PART_TYPES and _is_text(field(part, "text")) and _is_described_in_texts(part)


def _is_described_in_texts(part: dict[str, Any]) -> bool:
    return (
        ("name" not in part or _is_text(part["name"]))
        and ("language" not in part or _is_text(part["language"]))
        and ("url" not in part or _is_text(part["url"]))
    )


def _is_source(source: Any) -> bool:
    return _is_text(field(source, "title")) and _is_text(field(source, "url"))


def _is_content(content: Any) -> bool:
    sources = field(content, "sources")
    return _are(field(content, "parts"), _is_part) and (not sources or _are(sources, _is_source))


def _is_message(message: Any) -> bool:
    if field(message, "role") not in ("user", "assistant") or not _is_content(message) or "sources" not in message:
        return False
    return all(_is_text(field(message, key) or "") for key in ("author", "time", "model"))


def _are_variables(found: Any) -> bool:
    return isinstance(found, dict) and all(one is None or _is_text(one) or is_number(one) for one in found.values())


def _is_transformed(found: Any) -> bool:
    return not found or (isinstance(found, dict) and "data" in found and _is_text(field(found, "title") or ""))


_FITS: dict[str, Callable[[Any], bool]] = {
    "extract_conversation_id": _is_text,
    "extract_auth": _are_variables,
    "extract_auth_headless": _are_variables,
    "build_request_url": _is_text,
    "decode_reply": lambda _: True,
    "follow_up": lambda endpoint: _is_text(field(endpoint, "url_template")),
    "transform_response": _is_transformed,
    "prepare_message": lambda _: True,
    "extract_message_text": lambda found: _is_text(found) or _is_content(found) or _are(found, _is_part),
    "after_parse": lambda messages: _are(messages, _is_message),
}
_MAY_WAIT = ("extract_auth", "extract_auth_headless", "extract_message_text")


def guarded(hooks: AdapterHooks, site: str) -> AdapterHooks:
    """Every hook. One that the site lacks gives None, which leaves the matter to the manifest."""
    every: Any = {name: _guard(hooks, name, site) for name in _FITS}
    whole: AdapterHooks = every
    return whole


def _guard(hooks: Any, name: str, site: str) -> Callable[..., Any]:
    fits, may_wait = _FITS[name], name in _MAY_WAIT

    def failed(cause: str) -> CtxPortError:
        return CtxPortError("changed", site, f"the hook `{name}` failed", f"{name}: {cause}")

    def named(error: Exception) -> CtxPortError:
        return error if isinstance(error, CtxPortError) else failed(str(error))

    def checked(found: Any) -> Any:
        if found is None or fits(found):
            return found
        raise failed("its answer has the wrong type")

    async def awaited(pending: Any) -> Any:
        try:
            return checked(await pending)
        except Exception as error:
            raise named(error) from error

    def call(subject: Any, ctx: HookContext | None = None) -> Any:
        hook = hooks.get(name)
        if hook is None:
            return None
        try:
            found = hook(subject) if ctx is None else hook(subject, ctx)
            return awaited(found) if may_wait and is_pending(found) else checked(found)
        except Exception as error:
            raise named(error) from error

    return call
