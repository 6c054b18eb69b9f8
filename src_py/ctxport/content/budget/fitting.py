"""Copy what fits a budget, and say what did not."""

from ctxport.browser.api.clipboard import write_clipboard
from ctxport.browser.i18n import counted, t
from ctxport.bundle.budget.choosing import Losses
from ctxport.bundle.budget.fitting import Fitted, fit
from ctxport.bundle.options import Options
from ctxport.content.copy_run import FetchedChats, Outcome
from ctxport.content.copying import bundle_of, headline
from ctxport.core.model import Conversation
from ctxport.core.notices import notice


async def copy_fitted(fetched: FetchedChats, options: Options, budget: int) -> Outcome:
    fetched["job"].raise_if_cancelled()
    fitted = fit(
        fetched["conversations"], options, budget, lambda each: bundle_of(fetched | {"conversations": each}, options)
    )
    await write_clipboard(fitted["bundle"]["text"])
    return {"title": headline("copied", fetched), "bundle": fitted["bundle"], "note": losses_of(fitted, budget)}


def losses_of(fitted: Fitted, budget: int) -> str:
    """Such as "Fitted to 6,000 tokens: 120 turns left out · 1 turn shortened.", or `""` if everything fits."""
    return "" if fitted["losses"] is None else t("notice_fitted", budget, _counted(fitted["losses"]))


def for_a_page(fitted: Fitted, budget: int) -> Conversation:
    """The one fitted chat, whose last warning a page then words in the user's language."""
    chat = fitted["conversations"][0]
    if fitted["losses"] is None or "fitted" not in chat:
        return chat
    worded = {chat["warnings"][-1]: notice("fitted", budget, _counted(fitted["losses"]))}
    return chat | {"notices": chat.get("notices", {}) | worded}


def _counted(losses: Losses) -> str:
    counts = {"turns": losses["turns"], "shortened": losses["shortened"], "documents": losses["documents"]}
    return " · ".join([counted(f"fitted_{key}", count) for key, count in counts.items() if count])
