"""A form that tries a tool, built from its schema. Its arguments are checked as any caller's are."""

from collections.abc import Awaitable, Callable

from ctxport.browser.dom import Element, Event
from ctxport.browser.elements import element
from ctxport.browser.i18n import explain, t
from ctxport.browser.messaging import failure_of
from ctxport.browser.window import detach, listen
from ctxport.core.runtime.boundary import field, parse_json, to_json
from ctxport.protocol.tools import Schema

_LONGEST_SHOWN = 20_000


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else to_json(value, 2)


class _Field:
    """One argument. Left empty, it is left out."""

    def __init__(self, key: str, schema: object, required: bool) -> None:
        self.key = key
        self._kind = field(schema, "type")
        self._choices = field(schema, "enum") or ([True, False] if self._kind == "boolean" else [])
        self._control = self._make_control(schema)
        self._control.setAttribute("name", key)
        self._control.toggleAttribute("required", required)
        hint = field(schema, "description")
        caption = element("span", {}, element("code", {}, key), f" {t('tools_required')}" if required else None)
        self.node = element("label", {}, caption, self._control, element("small", {}, str(hint)) if hint else None)

    def _make_control(self, schema: object) -> Element:
        if self._choices:
            options = [element("option", {"value": i}, _as_text(choice)) for i, choice in enumerate(self._choices)]
            return element("select", {}, element("option", {"value": ""}), *options)
        usual = field(schema, "default")
        placeholder = None if usual is None else _as_text(usual)
        if self._kind in ("number", "integer"):
            step = 1 if self._kind == "integer" else "any"
            return element("input", {"type": "number", "step": step, "placeholder": placeholder})
        if self._kind == "string":
            return element("input", {"type": "text", "autocomplete": "off", "placeholder": placeholder})
        return element("textarea", {"rows": 2, "spellcheck": "false", "placeholder": placeholder or "JSON"})

    def is_empty(self) -> bool:
        return self._control.value == ""

    def read(self) -> object:
        text = self._control.value
        if self._choices:
            return self._choices[int(text)]
        if self._kind in ("number", "integer"):
            return float(text)
        value = None if self._kind == "string" else parse_json(text)
        # What is not JSON goes as text, and the schema says whether that will do.
        return text if value is None and (self._kind == "string" or text.strip() != "null") else value


def try_it_form(schema: Schema, run: Callable[[object], Awaitable[object]]) -> Element:
    required = schema["required"] if isinstance(schema.get("required"), list) else []
    fields = [_Field(key, rule, key in required) for key, rule in (schema.get("properties") or {}).items()]
    submit = element("button", {"type": "submit", "class": "primary"}, t("tools_run"))
    status = element("span", {"role": "status"})
    output = element("pre", {"tabindex": 0, "hidden": True})
    actions = element("div", {"class": "row"}, submit, status)
    form = element("form", {"class": "stack"}, *([each.node for each in fields] + [actions, output]))

    def show(state: str, text: str) -> None:
        form.dataset.state = state
        submit.setAttribute("aria-disabled", "true" if state == "running" else "false")  # `disabled` drops the focus
        status.textContent = t(f"tools_{state}")
        left_out = len(text) - _LONGEST_SHOWN
        output.textContent = f"{text[:_LONGEST_SHOWN]}\n{t('tools_cut', left_out)}" if left_out > 0 else text
        output.hidden = text == ""

    async def try_it() -> None:
        show("running", "")
        try:
            show("done", _as_text(await run({each.key: each.read() for each in fields if not each.is_empty()})))
        except Exception as error:
            show("failed", explain(failure_of(error)))

    def on_submit(event: Event) -> None:
        event.preventDefault()
        if form.dataset.state != "running":
            detach(try_it())

    listen(form, "submit", on_submit)
    return form
