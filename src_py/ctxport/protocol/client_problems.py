"""Why an AI client's call is refused or fails. A model reads these, so each says what to do next."""

from ctxport.protocol.problem import Problem

WHERE_TO_ALLOW = "in the options of CtxPort"
_CLICK_FIRST = (
    "A screenshot needs the user's consent. Ask them to show the page, click CtxPort's toolbar icon there, "
    "and stay on that tab; then call again."
)

SITE_CLOSED = Problem("closed", f"$1 is closed to AI clients. Ask the user to switch on $1 {WHERE_TO_ALLOW} ($2).")
SITE_DISABLED = Problem(
    "closed",
    "$1 is closed to AI clients. Ask the user to turn CtxPort back on for $1, and to switch on $1 "
    f"{WHERE_TO_ALLOW} ($2).",
    key="site_disabled",
)
ALL_CLOSED = Problem(
    "closed",
    f"Every site is closed to AI clients. Ask the user to switch on some {WHERE_TO_ALLOW} ($1).",
    key="all_closed",
)
NOW_CLOSED = Problem(
    "closed", "That has since been closed to AI clients. Call again without the cursor.", key="now_closed"
)
UNKNOWN_SITE = Problem("unknown_site", "There is no such site. The sites are: $1.")
UNKNOWN_URL = Problem(
    "unknown_site",
    "That URL is not on a site that CtxPort reads. Use a `url` from search_conversations or list_conversations.",
    key="unknown_url",
)
SERVER_REMOVED = Problem(
    "unknown_site", "That address of $1 has been removed. List again from the start.", key="server_removed"
)
NOT_SAVED = Problem("not_a_conversation", "That is not the URL of a saved $1 conversation.", key="not_saved")
NOT_IN_LIBRARY = Problem(
    "not_found", "The library has no such conversation or version that is open to AI clients.", key="not_in_library"
)
NO_LIST = Problem("unsupported", "$1 has no list of conversations. Read one by its URL.", key="no_list")
NO_SEARCH = Problem(
    "unsupported", "$1 has neither a search nor a list. Its conversations can be read by URL.", key="no_search"
)
HELD_BACK = Problem(
    "rate_limited", "CtxPort is keeping within $1's limit on requests. Wait $2 s, then call again.", key="held_back"
)

STALE_CURSOR = Problem("bad_cursor", "That cursor has expired, or is another list's. Call again without it.")
NOT_A_CURSOR = Problem(
    "bad_cursor", "That is not a cursor of read_conversation. Pass `next_cursor` as it is.", key="not_a_cursor"
)
CURSOR_HAS_FORMAT = Problem(
    "bad_cursor",
    "A cursor keeps its first page's format, turns, outline and version. Leave out these or the cursor.",
    key="cursor_has_format",
)
CURSOR_PAST_END = Problem(
    "bad_cursor", "That cursor is past the end. Pass `next_cursor` as it is.", key="cursor_past_end"
)
CHAT_CHANGED = Problem(
    "bad_cursor",
    "The conversation has changed since its first page, or the cursor is another's. Call again without it.",
    key="chat_changed",
)
PROFILE_CLOSED = Problem(
    "no_browser",
    "The browser profile that this cursor belongs to is closed. Call again without the cursor.",
    key="profile_closed",
)
COMING_BACK = Problem(
    "no_browser",
    "The browser has just closed, or has stopped the extension. If it is still open, the link returns within "
    "30 s: call again then. If not, ask the user to open it.",
    key="coming_back",
)

NO_SUCH_ADAPTER = Problem("not_installed", "That adapter is not installed. Installed: $1.", key="no_such_adapter")
TOOL_OFF = Problem("off", f"The user has turned off $1. They can turn it on {WHERE_TO_ALLOW} ($2).")
TOO_MANY_PROMPTS = Problem(
    "busy", "$1 calls are already waiting for the user. Wait for their answers.", key="too_many_prompts"
)
DENIED = Problem("denied", "The user denied this call, and it did not run. Do not repeat it unless they ask.")
UNANSWERED = Problem(
    "unanswered",
    "The user did not answer CtxPort's prompt within $1 s, so the call did not run. "
    "Tell them to look for it in the browser, then call again.",
)
PAGE_CHANGED = Problem("page_changed", "The tab closed or left its page while the user was asked. Nothing ran.")

NOT_A_WEB_URL = Problem(
    "invalid_arguments", "The URL must start with http:// or https://, and hold no user name.", key="not_a_web_url"
)
HOST_CLOSED = Problem(
    "not_allowed",
    "That site is not open to AI clients. Open now: $1. The user can install an adapter with "
    f"`ctxport adapter install`, or switch on a chat site or a tool {WHERE_TO_ALLOW} ($2).",
    key="host_closed",
)
TOO_MANY_TABS = Problem("busy", "$1 tabs have been opened within a minute. Wait, then call again.", key="too_many_tabs")
CLOSED_WHILE_LOADING = Problem("tab_closed", "The tab was closed before it had loaded.", key="closed_while_loading")
CLICK_FIRST = Problem("not_allowed", _CLICK_FIRST, key="click_first")
NOT_A_WEB_PAGE = Problem("not_allowed", f"The active tab is not a web page. {_CLICK_FIRST}", key="not_a_web_page")
CAPTURE_FAILED = Problem("capture_failed", "The tab could not be captured. Is it visible?")
TAB_SWITCHED = Problem("capture_failed", "The user changed tabs during the screenshot. Call again.", key="tab_switched")
