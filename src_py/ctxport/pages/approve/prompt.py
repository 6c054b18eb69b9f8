"""Shows what a client wants to run, and sends back the user's answer. `worker/clients/prompts.py` asks."""

from typing import Any, cast

from ctxport.browser.dom import Element
from ctxport.browser.elements import by_id, element
from ctxport.browser.i18n import t, translate_page
from ctxport.browser.messaging import ask
from ctxport.browser.window import detach, listen, win
from ctxport.core.runtime.boundary import field, to_json
from ctxport.protocol.clients import ANSWER, QUESTION, Verdict

_ARMING_MS = 700
_VERDICTS: list[Verdict] = ["deny", "once", "always"]
# Characters that would hide text or turn it around.
_UNSEEN = win.RegExp(r"[\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\x7f-\x9f]", "gu")
_arming: dict[str, int | None] = {"timer": None}


def _plain(text: str) -> str:
    return str(cast(Any, text).js_replace(_UNSEEN, lambda found: "\\u{" + found.codePointAt(0).toString(16) + "}"))


def _arguments(args: object) -> Element:
    """Every value in full, as JSON: what is approved is what runs."""
    if not args:
        return element("p", {"class": "muted"}, t("approve_no_arguments"))
    return element("pre", {}, _plain(to_json(args, 2)))


def _arm() -> None:
    """The window comes up by surprise, so a click or key meant for something else must not allow anything."""

    def enable(enabled: bool) -> None:
        for name in ["once", "always"]:
            by_id(name).disabled = not enabled

    enable(False)
    win.clearTimeout(_arming["timer"])
    _arming["timer"] = win.setTimeout(lambda: enable(True), _ARMING_MS)


async def _show() -> None:
    prompt_id = win.location.hash[1:]
    question = await ask(QUESTION.of(prompt_id))
    if question is None:
        by_id("expired").hidden = False
        return

    def reply(answer: Verdict) -> None:
        detach(ask(ANSWER.of({"id": prompt_id, "answer": answer})))

    def offer(answer: Verdict) -> None:
        listen(by_id(answer), "click", lambda _: reply(answer))

    by_id("client").textContent = _plain(question["client"]) or t("clients_unnamed")
    for name in ["tool", "adapter", "origin", "title", "description"]:
        by_id(name).textContent = _plain(field(question, name))
    by_id("arguments").append(_arguments(question["arguments"]))
    for answer in _VERDICTS:
        offer(answer)
    listen(win, "keydown", lambda event: reply("deny") if event.key == "Escape" else None)
    listen(win, "focus", lambda _: _arm())
    by_id("question").hidden = False
    by_id("details").focus({"focusVisible": False})
    _arm()


def install() -> None:
    translate_page()
    win.document.title = f"CtxPort: {t('approve_heading')}"
    detach(_show())
