"""GitHub's issues, pull requests and discussions. The page itself is fetched, since only it carries the session."""

from ctxport.core.hook_tools import AdapterHooks
from ctxport.core.manifest import AdapterManifest
from ctxport.sites.github.dom import DOM
from ctxport.sites.github.thread import THREAD, as_thread, page_of
from ctxport.sites.github.timeline import next_request

MANIFEST: AdapterManifest = {
    "id": "github",
    "version": "1.0.0",
    "name": "GitHub",
    "urls": {
        "host_permissions": ["https://github.com/*", "https://api.github.com/repos/*"],
        "host_patterns": [r"^https://github\.com/"],
        "conversation_url_patterns": [rf"^https://github\.com/({THREAD})(?:[/?#]|$)"],
    },
    "auth": {"method": "cookie-session"},
    "endpoint": {
        "url_template": "https://github.com/{conversation_id}",
        "headers": {"Accept": "text/html"},
        "html": {
            "embedded_selector": 'script[data-target="react-app.embeddedData"]',
            "texts": {"count": "#discussion-comment-count", "labels": ".js-issue-labels .IssueLabel"},
            "requested_pattern": r"^https://github\.com/_graphql\?.*NewTimelinePaginationFrontQuery",
        },
    },
    "pacing": {"interval_ms": 1000, "burst": 5},
    "parsing": {
        "role": {"field": "role", "mapping": {"user": "user"}},
        "content": {
            "messages_path": "messages",
            "title_path": "title",
            "created_path": "messages.0.time",
            "updated_path": "updated",
            "message_id_path": "id",
            "message_time_path": "time",
            "author_path": "author",
        },
    },
    "dom": DOM,
    "injection": {
        "copy_button": {"selectors": ['[data-component="PH_Actions"]', ".gh-header-actions"]},
        "hydration": {"react_root": '[data-target$=".reactRoot"]'},
        "list_item": {
            "link_selector": 'a[data-testid="issue-pr-title-link"], .js-issue-row a.markdown-title',
            "id_pattern": rf"^(?:https://github\.com)?/({THREAD})(?:[/?#]|$)",
            "row_selector": "li, .js-issue-row",
        },
    },
    "theme": {
        "light": {
            "primary": "#1f7a37",
            "primary_foreground": "#ffffff",
            "secondary": "#eff2f5",
            "secondary_foreground": "#1f2328",
        },
        "dark": {
            "primary": "#56d364",
            "primary_foreground": "#0d1117",
            "secondary": "#2a313c",
            "secondary_foreground": "#f0f6fc",
        },
        "dark_selector": '[data-color-mode="dark"]',
        "light_selector": '[data-color-mode="light"]',
    },
    "meta": {
        "reliability": "medium",
        "coverage": "Issues, pull requests with their review threads, and discussions",
        "tested_against": "Saved real pages of 2025-10 to 2026-03",
        "known_limitations": [
            "Timeline events, reactions and a pull request's own diff are left out.",
            "A long private issue is cut short, with a warning, when GitHub has renamed its timeline query.",
        ],
    },
}

HOOKS: AdapterHooks = {
    "build_request_url": page_of,
    "follow_up": next_request,
    "transform_response": as_thread,
    "extract_message_text": lambda message, ctx: message["parts"],
}
