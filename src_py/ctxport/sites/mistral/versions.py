"""Which of a Mistral chat's messages are on screen. Edits and retries are versions, and the reply has them all."""

from typing import Any

from ctxport.core.hook_tools import HookContext, get_by_path, is_number, text_at, time_at, to_json
from ctxport.core.manifest.paths import any_has
from ctxport.core.notices import notice


def on_screen(messages: list[Any], ctx: HookContext) -> list[Any]:
    """Oldest first."""
    if any(text_at(message, "parentId") for message in messages):
        return _by_links(messages, ctx)
    if len(messages) > 1 and not all(is_number(get_by_path(message, "turn")) for message in messages):
        ctx.warn(notice("unnumbered"))
        return sorted(messages, key=lambda message: time_at(message, "createdAt"))
    rivals: dict[str, list[Any]] = {}
    for message in sorted(messages, key=_place):
        rivals.setdefault(f"at {_place(message)}", []).append(message)
    if len(rivals) < len(messages):
        ctx.warn(notice("unlinked_answers"))
    return [_latest(versions, ctx) for versions in rivals.values()]


def _by_links(messages: list[Any], ctx: HookContext) -> list[Any]:
    known = {key for message in messages for key in _keys(message)}
    below: dict[str, list[Any]] = {}
    for message in messages:
        parent = text_at(message, "parentId") + "/" + text_at(message, "parentVersion")
        below.setdefault(parent if parent in known else "", []).append(message)
    tops = below.get("", messages)
    if any(text_at(top, "parentId") or _place(top) > 0 for top in tops):
        ctx.warn(notice("chain_broken"))
    elif not all(text_at(top, "id") for top in tops):
        ctx.warn(notice("link_broken", "id"))
    first = min([_place(top) for top in tops])
    rivals = [top for top in tops if _place(top) == first]
    shown: list[Any] = []
    while rivals:
        shown.append(_latest(rivals, ctx))
        rivals = [child for key in _keys(shown[-1]) for child in below.pop(key, [])]
    return shown


def _keys(message: Any) -> list[str]:
    """Versions can share an id. A child names its parent with the version, or without."""
    name = text_at(message, "id")
    return [f"{name}/{text_at(message, 'version')}", f"{name}/"] if name else []


def _place(message: Any) -> float:
    turn = get_by_path(message, "turn")
    place: float = turn * 2 if is_number(turn) else 0
    return place + (1 if text_at(message, "role") == "assistant" else 0)


def _is_replaced(message: Any) -> bool:
    return text_at(message, "status") == "inactive" or get_by_path(message, "nextVersion") is not None


def version_of(message: Any) -> float:
    version = get_by_path(message, "version")
    return float(version) if is_number(version) else 0


def _latest(rivals: list[Any], ctx: HookContext) -> Any:
    """A replaced message may be marked by `status` or by `nextVersion`. With neither, the version decides."""
    active = [message for message in rivals if text_at(message, "status") == "active"]
    current = active or [message for message in rivals if not _is_replaced(message)]
    kept = current or rivals
    highest = max([version_of(message) for message in kept])
    newest = [message for message in kept if version_of(message) == highest]
    is_numbered = all(is_number(get_by_path(message, "version")) for message in kept)
    is_unsure = len(kept) > 1 and (len(newest) > 1 or not current or not is_numbered)
    # Only a status tells that the user has gone back to an older version.
    has_moved = len(rivals) > 1 and not any_has(rivals, "status") and '"inactive"' in to_json(rivals)
    if is_unsure or has_moved:
        ctx.warn(notice("version_unknown"))
    return max(newest, key=lambda message: time_at(message, "createdAt"))
