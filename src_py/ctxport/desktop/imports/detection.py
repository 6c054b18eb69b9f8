"""What a record is: of a format, by its sign, or a site's reply, by the paths and roles that its manifest declares."""

from typing import Any, NamedTuple

from ctxport.core.hooks import HookContext
from ctxport.core.manifest import ManifestEntry
from ctxport.core.manifest.paths import get_by_path, list_at
from ctxport.core.runtime.boundary import to_json
from ctxport.desktop.imports.formats.format import Format, Sites
from ctxport.desktop.imports.formats.known import FORMATS
from ctxport.desktop.imports.problems import InputError, RefusalError

_DESCRIBING = ("title_path", "id_path", "created_path", "updated_path")


class UnknownSiteError(InputError):
    """It is nothing like a conversation of any site."""


class _Fit(NamedTuple):
    """Greater for the likelier site. A fork has its parent's roles and fields, so the last two tell them apart."""

    has_roles: bool
    fields: int
    """How many of the title, id and times are there."""
    lists: int
    """How many of the lists that its rules read are there."""
    is_whole_in_one_reply: bool


class Detector:
    def __init__(self, sites: Sites, named: str | None = None) -> None:
        """`named` is the site that the user has named."""
        self._named = named
        self._sites = {provider: entry for provider, entry in sites.items() if named in (None, provider)}
        self._last_sure: tuple[list[str], str] | None = None
        """The fields of the last reply that only one site fitted, and that site."""

    def format_of(self, record: Any, *, is_json: bool = True) -> Format | None:
        """Of a file that is not JSON, `record` is the start."""
        fits = [each for each in FORMATS if (each.records is None) == is_json and each.sign(record)]
        allowed = [each for each in fits if self._named in (None, each.site)]
        # A log may start with any kind of line, so its sign is a weak one.
        if fits and all(each.is_log for each in allowed) and self._has_a_sites_roles(record):
            return None
        if fits and not allowed:
            raise UnknownSiteError(f"is from {fits[0].name}, which --site {self._named} rules out.")
        if len(allowed) > 1:
            raise RefusalError(f"could be from {' or '.join(each.name for each in allowed)}, so it is not read.")
        return allowed[0] if allowed else None

    def site_of(self, reply: Any, *, must_be_a_chat: bool = False) -> str:
        """`--site` does not make a conversation of an export's other files."""
        if self._named and not self._sites:
            raise UnknownSiteError(f"is in no format of {self._named}, which --site names.")
        if self._named and must_be_a_chat:
            return self._named
        fields = list(reply) if isinstance(reply, dict) else []
        if self._last_sure and self._last_sure[0] == fields and _has_roles(reply, self._sites[self._last_sure[1]]):
            return self._last_sure[1]  # an export has thousands alike
        fits = {provider: fit for provider, entry in self._sites.items() if (fit := _fit(reply, entry))}
        best = sorted(provider for provider, fit in fits.items() if fit == max(fits.values()))
        if not best and "ctxport" in fields:
            raise UnknownSiteError("is CtxPort's own JSON, so it is converted already. `library import` takes it.")
        if not best:
            known = ", ".join(sorted(self._sites))
            raise UnknownSiteError(f"is not a conversation of a known site ({known}): {_shape(reply)}.")
        if len(best) > 1:
            raise InputError(f"could be from {' or '.join(best)}. Say which with --site.")
        self._last_sure = (fields, best[0]) if len(fits) == 1 else None
        return best[0]

    def _has_a_sites_roles(self, record: Any) -> bool:
        return any(_has_roles(record, entry) for entry in self._sites.values())


def flattened(record: Any) -> Any:
    return next((each.flat(record) for each in FORMATS if each.flat and each.sign(record)), record)


def _has_roles(reply: Any, entry: ManifestEntry) -> bool:
    fit = _fit(reply, entry)
    return fit is not None and fit.has_roles


def _fit(reply: Any, entry: ManifestEntry) -> _Fit | None:
    parsing = entry["manifest"]["parsing"]
    if transform := entry.get("hooks", {}).get("transform_response"):
        try:
            transformed = transform(reply, HookContext(None, entry["manifest"]["provider"], "", ""))
        except Exception:  # a hook expects its own site's replies
            return None
        reply = transformed["data"] if transformed else reply
    found = get_by_path(reply, parsing["content"]["messages_path"])
    if not isinstance(found, list | dict):
        return None
    raws = list(found.values()) if isinstance(found, dict) else found
    if raws and not _is_particular(reply, raws, parsing):
        return None
    roles = (get_by_path(raw, parsing["role"]["field"]) for raw in raws)
    has_roles = any((role if isinstance(role, str) else to_json(role)) in parsing["role"]["mapping"] for role in roles)
    has_roles = has_roles and not parsing.get("paired")  # there, the engine makes the roles up
    fields = sum(get_by_path(reply, get_by_path(parsing["content"], path)) is not None for path in _DESCRIBING)
    is_empty = len(raws) <= (1 if isinstance(found, dict) else 0)  # a tree still has its root
    if not has_roles and not (fields > 1 and (is_empty or parsing.get("paired"))):
        return None
    lists = sum(any(list_at(raw, rule.get("each")) for raw in raws) for rule in parsing.get("parts", []))
    return _Fit(has_roles, fields, lists, "details" not in entry["manifest"]["endpoint"])


def _is_particular(reply: Any, raws: list[Any], parsing: Any) -> bool:
    """Countless programs write `{"messages": [{"role": ...}]}`, so a site of that form must show more of its own."""
    if parsing["role"]["field"] != "role" or get_by_path(reply, "messages") != raws:
        return True
    paths = [parsing["content"].get("message_time_path"), *(rule.get("each") for rule in parsing.get("parts", []))]
    return any(get_by_path(raw, path) for raw in raws for path in paths if path)


def _shape(reply: Any) -> str:
    if isinstance(reply, dict) and reply:
        return "its fields are " + ", ".join(key[:30] for key in list(reply)[:8])
    return "it is " + to_json(reply)[:40]
