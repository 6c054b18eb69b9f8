"""What a reply's markers refer to. They are matched by text or by order: the unit of the offsets is not known."""

from typing import Any

from ctxport.core.hook_tools import HookContext, field, get_by_path, list_at, text_at
from ctxport.sites.chatgpt.sources import by_ref_id, pages_of

LEFT_OVER = "left-over"
_DRAWN = ("client_defined_widget", "map", "businesses_map")
_WRITTEN_IN_TEXT = ("code_block", "writing_block")


def marker(pieces: list[str]) -> str:
    return "\ue200" + "\ue202".join(pieces) + "\ue201"


def references_of(metadata: Any) -> list[Any]:
    """An agent's are under a name that the site scrambles, and changes."""
    keys = [key for key in metadata if key.endswith("_crefs")] if isinstance(metadata, dict) else []
    return [one for key in ["content_references"] + keys for one in list_at(field(metadata, key), "")]


def results_of(metadata: Any) -> Any:
    """What the components of an interactive reply were resolved to, by id."""
    return get_by_path(metadata, "model_dil_v2.appData.opGenui.componentResults|opGenui.componentResults")


def name_of(reference: Any) -> str:
    return text_at(reference, "data.widget_type|category|type")


class References:
    def __init__(self, metadata: Any, ctx: HookContext) -> None:
        self._all = references_of(metadata)
        self._older = list_at(metadata, "citations")
        self._older_seen = 0
        self._by_id: dict[str, Any] | None = None
        self._ctx = ctx
        self.by_text = {text_at(one, "matched_text"): one for one in self._all}
        results = list_at(results_of(metadata), "*")
        cites = [field(one, "state") for one in results if field(one, "componentName") in ("Cite", "FileCite")]
        self.pages = [page for one in self._all + cites for page in pages_of(one)]
        self.pages.extend([field(entry, "metadata") for entry in self._older])

    def pair_with(self, markers: list[str]) -> None:
        """Newer data exports drop `matched_text`, and keep the order."""
        bare = [one for one in self._all if field(one, "matched_text") is None and name_of(one) != "sources_footnote"]
        for wanted in (markers, [one for one in markers if len(one) > 1]):
            if bare and len(wanted) == len(bare):
                self.by_text.update({text: bare[at] for at, text in enumerate(wanted)})
                self._all = [one for one in self._all if field(one, "matched_text") is not None]
                return

    def with_every_widget(self, text: str) -> str:
        """A widget without a marker gets one, in the place of its span or else at the end."""
        for at, reference in enumerate(self._all):
            if text_at(reference, "type") not in _DRAWN and not text_at(reference, "data.widget_type"):
                continue
            span = text_at(reference, "matched_text")
            in_text = span.strip() != "" and span in text
            if in_text and "\ue200" in span:
                continue
            is_written = (span.strip() and "\ue200" not in span) or text_at(reference, "data.content").strip() in text
            if is_written and name_of(reference) in _WRITTEN_IN_TEXT:
                continue
            own = marker(["genui", f"reference{at}"] + ([] if in_text else [LEFT_OVER]))
            self.by_text[own] = reference
            before, _, after = text.partition(span) if in_text else (text + "\n\n", "", "")
            text = before + own + after
        return text

    def older(self, number: str) -> Any:
        """The entry of `citations` for the next marker of the older form."""
        self._older_seen += 1
        for entry in self._older:
            if text_at(entry, "metadata.extra.cited_message_idx") == number:
                return entry
        entry = self._older[self._older_seen - 1] if self._older_seen <= len(self._older) else None
        return None if text_at(entry, "metadata.extra.cited_message_idx") else entry

    def named(self, ids: list[str]) -> list[Any]:
        """A marker without a reference still names its pages, among those that the turn's searches found."""
        if self._by_id is None:
            self._by_id = by_ref_id(list_at(self._ctx.state.get("found"), "*.*.entries.*") + self.pages)
        return [self._by_id[one] for one in ids if one in self._by_id]
