"""Why a call of an adapter's tool fails, and what can be wrong with its page."""

from ctxport.protocol.problem import Problem

NOT_INSTALLED = Problem("not_installed", "The adapter $1 is not installed.")
ADAPTER_CHANGED = Problem(
    "changed", "The adapter $1 has changed since the call was made. Call again.", key="adapter_changed"
)
USER_SCRIPTS_OFF = Problem("user_scripts_off", 'Adapters cannot run until "Allow user scripts" is turned on at $1.')
NO_TAB = Problem("no_tab", "No tab is open on $1. Open one, then call again.")
TAB_ELSEWHERE = Problem("no_tab", "The tab is not on $1.", key="tab_elsewhere")
CLOSED_BEFORE_CALL = Problem("tab_closed", "The tab was closed before the call began.", key="closed_before_call")
CLOSED_DURING_CALL = Problem("tab_closed", "The tab was closed before the tool answered.", key="closed_during_call")
LEFT_BEFORE_CALL = Problem(
    "page_changed", "The tab left its page before the call began. Nothing ran.", key="left_before_call"
)
CANNOT_RUN_TOOLS = Problem("page_lost", "The tab on $1 cannot run tools.", key="cannot_run_tools")
PAGE_CRASHED = Problem(
    "page_lost", "The page crashed or was unloaded before the tool answered. Reload its tab.", key="page_crashed"
)
LOAD_FAILED = Problem("page_lost", "The tab left for $1, which could not be loaded.", key="load_failed")
UNKNOWN_TOOL = Problem("unknown_tool", "$1 has no tool $2 on $3. Its tools there: $4.")
NO_TOOLS_THERE = Problem("unknown_tool", "$1 has no tool $2 on $3. Its tools there: none.", key="no_tools_there")
CALL_CANCELLED = Problem("cancelled", "The call was cancelled.", key="call_cancelled")
CALL_TIMED_OUT = Problem("timeout", "$1 did not finish within $2 s. It may still be running.", key="call_timed_out")
ADAPTER_SAID = Problem("tool_failed", "$1", key="adapter_said")
RESULT_NOT_JSON = Problem("tool_failed", "The tool's result cannot be written as JSON.", key="result_not_json")
RESULT_TOO_DEEP = Problem("tool_failed", "The tool's result is nested more than $1 levels deep.", key="result_too_deep")

STILL_LOADING = Problem("page_lost", "It is still loading.", key="still_loading")
PAGE_ASLEEP = Problem(
    "page_lost",
    "The page does not answer. It may be asleep, busy or showing a dialog: open its tab.",
    key="page_asleep",
)
PAGE_REFUSED = Problem(
    "page_lost",
    "Chrome would not run the adapter in this page. It may show an error, or a policy may block it.",
    key="page_refused",
)
MUST_RESTART = Problem("page_lost", "CtxPort must restart: run `ctxport adapter refresh`.", key="must_restart")
SYNTAX_ERROR = Problem(
    "tool_failed", "The script has a syntax error. The page's console shows where.", key="syntax_error"
)
TOOL_SKIPPED = Problem("tool_failed", "Skipped the tool $1: it needs a name and a handler.", key="tool_skipped")
