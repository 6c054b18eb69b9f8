"""What an app draws in its frame. Deep research is one, and its report is a whole message inside its state."""

from typing import Any

from ctxport.core.hook_tools import Content, HookContext, Regex, field, parse_json, text_at, text_part, unknown_block
from ctxport.sites.chatgpt.message_body import read_parts
from ctxport.sites.chatgpt.tools import body_text

_RESEARCH = Regex("deep.research", "i")


def read_app(message: Any, content: Content, ctx: HookContext) -> bool:
    """False if the message draws nothing. One that does is often marked as hidden."""
    app = message["metadata"]["chatgpt_sdk"]
    stored = field(app, "widget_state")
    state = parse_json(stored) if isinstance(stored, str) else stored
    report = field(state, "report_message")
    has_frame = text_at(message, "author.role") == "tool" and bool(field(app, "html_asset_pointer"))
    name = text_at(app, "app_name|resource_name|attribution_id|html_asset_pointer")
    is_research = (
        "report_message" in (stored if isinstance(stored, (str, dict)) else "")
        or bool(text_at(state, "plan.plan_id"))
        or (_RESEARCH.test(name + text_at(app, "html_asset_pointer")) and (has_frame or bool(stored)))
    )
    if not is_research:
        if has_frame:
            content["parts"] = [unknown_block(f"what the app {name} shows", [body_text(message), state])]
        return has_frame
    if report is None and field(state, "tombstoned"):  # a plan that the user changed, which the site takes away
        return True
    if "plan" in ctx.state:  # an earlier state of the same research
        ctx.state.pop("plan").update(text_part(""))
    finished = field(state, "status") == "completed"
    if report is not None:
        parts = read_parts(report, content["sources"], ctx)
        content["parts"] = [] if parts == ctx.state.get("report") else parts
        content["unfinished"] = not finished
        ctx.state["report"] = parts
        ctx.state["reported"] = True
    elif not ctx.state.get("reported"):
        why = "not in the site's reply" if finished or state is None else "not finished"
        ctx.state["plan"] = unknown_block(f"a research report that is {why}", field(state, "plan"))
        content["parts"] = [ctx.state["plan"]]
    return True
