"""Ask the desktop from an extension page. The worker passes it on, and refuses a content script."""

from typing import cast

from ctxport.browser.messaging import ask
from ctxport.protocol.link import RELAY
from ctxport.protocol.method import Call, Result


async def ask_desktop(call: Call[Result]) -> Result:
    """Raises `no_desktop`, `outdated` or `disconnected` if no host can answer. Each way holds up to 64 MB."""
    relayed = RELAY.of({"method": call.name, "params": call.params})
    relayed.repeatable = call.repeatable
    return cast(Result, await ask(relayed))
