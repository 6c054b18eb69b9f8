"""Texts in the browser's language, from `extension_template/locales`."""

from ctxport.browser.messaging import is_orphaned
from ctxport.browser.window import chrome, win
from ctxport.core.errors import Failure, as_error
from ctxport.core.model import Conversation
from ctxport.core.runtime.boundary import Regex

_THOUSANDS = Regex(r"\B(?=(?:\d{3}){1,7}$)")


def _grouped(number: object) -> str:
    """Both languages group by commas. `toLocaleString` takes milliseconds to load its tables."""
    return _THOUSANDS.sub(str(number), ",")


def t(key: str, *arguments: object) -> str:
    """A script that has lost its extension gets `""`."""
    if is_orphaned():
        return ""
    texts = [value if isinstance(value, str) else _grouped(value) for value in arguments]
    text: str = chrome.i18n.getMessage(key, texts)
    return text


def counted(key: str, count: int) -> str:
    """The text `<key>_one` or `<key>`, as the count requires."""
    return t(f"{key}_one" if count == 1 else key, count)


def explain(failure: Failure) -> str:
    error = as_error(failure)
    if error.phrases:
        return " ".join(t("problem_" + each["code"], *each["args"]) or each["english"] for each in error.phrases)
    if error.kind == "nothing_in_format":
        error.detail = t("format_" + error.detail.replace("-", "_"))
    return error.worded(lambda key, site, detail: t(f"error_{key}", site, detail)) or failure["message"]


def warnings_of(conversation: Conversation) -> list[str]:
    """In the user's language. A hook's own sentence stays as it is."""
    coded = conversation.get("notices", {})
    return [
        (t("notice_" + coded[text]["code"], *coded[text]["args"]) if text in coded else "") or text
        for text in conversation["warnings"]
    ]


def translate_page() -> None:
    """Fill an extension page's `data-text` elements, and its `data-label` and `data-placeholder` ones."""
    win.document.documentElement.lang = t("language")
    for node in win.document.querySelectorAll("[data-text]"):
        node.textContent = t(node.dataset.text)
    for node in win.document.querySelectorAll("[data-label]"):
        node.setAttribute("aria-label", t(node.dataset.label))
    for node in win.document.querySelectorAll("[data-placeholder]"):
        node.placeholder = t(node.dataset.placeholder)
