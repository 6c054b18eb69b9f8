"""What a tool's name says about it."""

from ctxport.core.hook_tools import Regex, field

_OWN_PREFIX = Regex(r"^(?:mcp__(?:widgets|visualize|claude_ai)__|visualize:)")
_RUNNERS = {"bash_tool": "bash", "Bash": "bash", "repl": "javascript"}

CARD = Regex(r"_display_v\d+$|^(?:message_compose|ask_user_input)_v\d+$|^show_recommendation_cards$|^AskUserQuestion$")
CARD_FROM_RESULT = Regex(r"^(?:weather_fetch|fetch_sports_data)$")
PUBLISHER = Regex(r"^Artifact$|publish_files$|Claude_Docs__(?:batch|update|create)$")
DRAWS = Regex(r"_(?:cards?|widget)(?:_v\d+)?$|(?:Cards?|Widget)$")
CONNECTOR = Regex(r":|^mcp__")
# Tools that look something up for the model, or keep its own notes. The page folds them into one line.
PLUMBING = Regex(
    r"(?:^|_)(?:search|fetch|memory)(?:_|$)|^(?:view|read|list|get|user|recent_chats|end_conversation)(?:_|$)"
    r"|(?:Search|Fetch)$|^(?:Read|List|Task|Todo|Skill|Glob|Grep|Agent|Projects|Artifact)"
)


def own_name(name: str) -> str:
    """Newer chats put a server's name before the site's own tools."""
    return _OWN_PREFIX.sub(name, "")


def language_run_by(name: str) -> str:
    return field(_RUNNERS, name) or ""
