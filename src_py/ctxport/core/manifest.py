"""The manifest schema. Types only: pydantic checks a manifest against them, and none of this reaches the browser.

Paths are described in `paths.py`, templates in `templates.py`.
"""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from ctxport.core.dom_manifest import DomSource
from ctxport.core.errors import Kind
from ctxport.core.field_types import CapturePattern, Colour, HostPermission, HttpsUrl, Pattern, Positive, Slug
from ctxport.core.hooks import AdapterHooks


class Urls(TypedDict):
    host_permissions: list[HostPermission]
    """Where the content script runs. Requests go to these hosts only."""
    host_patterns: list[Pattern]
    """Any page of the site."""
    conversation_url_patterns: list[CapturePattern]
    """A conversation's page. The first group is its id."""
    unsaved_url_patterns: NotRequired[list[Pattern]]
    """A conversation's page without an id in its URL."""
    unsaved_id: NotRequired["Lookup"]
    """Where such a page keeps the id, if anywhere."""


class Auth(TypedDict):
    method: Literal["cookie-session", "bearer-from-api", "none"]
    session_endpoint: NotRequired[HttpsUrl]
    """Gives the bearer token."""
    token_path: NotRequired[str]
    expires_path: NotRequired[str]
    token_ttl_ms: NotRequired[Positive]
    """The longest a token is reused. Ten minutes by default."""


class Condition(TypedDict):
    """Holds when any of its tests does."""

    field: str
    equals: NotRequired[Any]
    exists: NotRequired[bool]
    matches_pattern: NotRequired[Pattern]
    contains: NotRequired[Any]
    """An item of the list at `field`."""


class Paging(TypedDict):
    """Repeats a request with `{cursor}` filled, and joins the pages' items into the first reply."""

    items_path: str
    cursor_path: NotRequired[str]
    """Without it, the cursor is a count: see `counts`."""
    counts: NotRequired[Literal["items", "pages"]]
    first_cursor: NotRequired[str]
    """Without it, the first request has no cursor, and parameters that need one are left out."""
    more_path: NotRequired[str]
    """True while there are more pages. Without it, paging ends with the cursor, or at a page with nothing new."""
    id_path: NotRequired[str]
    """Drops an item that an earlier page had."""
    next_url_template: NotRequired[str]
    """The URL of the later pages, if it differs."""
    prepend: NotRequired[bool]
    """Later pages hold older items."""


class Endpoint(TypedDict):
    url_template: str
    method: NotRequired[Literal["GET", "POST"]]
    headers: NotRequired[dict[str, str]]
    """Templates. A header whose variable has no value is left out."""
    query_params: NotRequired[dict[str, str]]
    """Templates. A parameter whose variable has no value is left out."""
    body_template: NotRequired[Any]
    """Sent as JSON, with the templates in its strings filled."""
    credentials: NotRequired[Literal["include", "omit", "same-origin"]]
    cache: NotRequired[Literal["default", "no-store", "no-cache", "reload"]]
    referrer_template: NotRequired[str]
    timeout_ms: NotRequired[Positive]
    """One minute by default."""
    public: NotRequired[bool]
    """Is tried without a token when the user is signed out."""
    paging: NotRequired[Paging]
    fallback: NotRequired["Endpoint"]
    """Asked when this one is not found, refused or not understood."""


class Lookup(TypedDict, total=False):
    """One place to find a variable: the first five fields are alternatives."""

    cookie: str
    local_storage: str
    session_storage: str
    request: Endpoint
    """Skipped when `path` needs a variable that has no value."""
    session: bool
    """The reply of `auth.session_endpoint`."""
    path: str
    """A template for the path into the JSON found there. A list gives several values."""
    where: Condition
    """Keeps the values that meet it."""
    take: str
    """The path into each kept value."""


class Route(TypedDict):
    """Pages that are read from another endpoint, such as shares."""

    url_pattern: Pattern
    endpoint: Endpoint


class ErrorRule(TypedDict):
    """Names a failure by the reply's body, whatever its HTTP status."""

    when: Condition
    kind: Kind


class RoleMapping(TypedDict):
    field: str
    mapping: dict[str, Literal["user", "assistant", "skip"]]
    """A role that is not listed leaves a placeholder and a warning."""


class ContentExtraction(TypedDict):
    messages_path: str
    """A list, or an object keyed by id."""
    text_path: NotRequired[str]
    """Needed unless the `extract_message_text` hook is defined."""
    sort_field: NotRequired[str]
    """Orders messages that do not form a tree, if they all have it. Each alternative of the path is tried in turn."""
    sort_order: NotRequired[Literal["asc", "desc"]]
    title_path: NotRequired[str]
    id_path: NotRequired[str]
    """The conversation's id, for a reply read from a file."""
    created_path: NotRequired[str]
    updated_path: NotRequired[str]
    model_path: NotRequired[str]
    message_time_path: NotRequired[str]
    message_model_path: NotRequired[str]
    author_path: NotRequired[str]


class Tree(TypedDict):
    """The visible branch is the chain of parents above the leaf. Messages with no parent links are a plain list."""

    id_path: str
    parent_path: str
    leaf_path: NotRequired[str]
    """In the reply. Without a usable one, the newest leaf is taken."""
    root_ids: NotRequired[list[str]]
    """Parent ids that mean "none". Any other parent that is missing gives a warning."""


class Parsing(TypedDict):
    role: RoleMapping
    content: ContentExtraction
    tree: NotRequired[Tree]
    join_replies: NotRequired[bool]
    """Consecutive assistant messages are one turn."""


class Filters(TypedDict):
    skip_when: NotRequired[list[Condition]]


class Rows(TypedDict):
    """One request for a list of conversations."""

    endpoint: Endpoint
    items_path: str
    id_path: str
    title_path: str
    updated_path: NotRequired[str]
    snippet_path: NotRequired[str]
    for_each: NotRequired["Parents"]


class Parents(TypedDict):
    """Repeats a list once for each project or folder, as `{parent_id}`."""

    endpoint: Endpoint
    ids_path: str


class File(TypedDict):
    endpoint: Endpoint
    link_path: NotRequired[str]
    """The endpoint answers with JSON that has the real URL here."""


class Pacing(TypedDict):
    """For bulk work: after `burst` requests, one each `interval_ms`, counted across tabs."""

    interval_ms: Positive
    burst: NotRequired[Positive]


class CopyButton(TypedDict):
    selectors: list[str]
    """The first visible match takes the button. With none, it floats."""
    position: NotRequired[Literal["prepend", "append", "before", "after"]]


class ListItem(TypedDict):
    link_selector: str
    id_pattern: CapturePattern
    """Tried on the link's `href`, then on `id_attributes`."""
    id_attributes: NotRequired[list[str]]
    container_selector: NotRequired[str]
    """Links outside it are not rows."""


class Composer(TypedDict):
    new_chat_url: HttpsUrl
    selectors: list[str]


class Injection(TypedDict):
    copy_button: CopyButton
    list_item: NotRequired[ListItem]
    main_content_selector: NotRequired[str]
    """A header inside it is preferred to one outside."""
    sidebar_selector: NotRequired[str]
    """Stands in for `list_item.container_selector`."""
    settle_ms: NotRequired[Positive]
    """How long a freshly loaded page must be quiet before it tolerates foreign nodes."""
    composer: NotRequired[Composer]


class ThemeTokens(TypedDict):
    primary: Colour
    secondary: Colour
    primary_foreground: Colour
    secondary_foreground: Colour


class Theme(TypedDict):
    light: ThemeTokens
    dark: NotRequired[ThemeTokens]
    dark_selector: NotRequired[str]
    """Matches `<html>` or `<body>` in dark mode."""
    light_selector: NotRequired[str]
    """When neither selector matches, the page's text colour decides."""


class Meta(TypedDict):
    reliability: Literal["high", "medium", "low"]
    coverage: NotRequired[str]
    last_verified: NotRequired[str]
    """When someone last checked the adapter on the live site."""
    tested_against: NotRequired[str]
    known_limitations: NotRequired[list[str]]


class AdapterManifest(TypedDict):
    id: Slug
    version: str
    name: str
    """The site's name, as messages to the user give it."""
    provider: Slug
    """The `source` of its bundles."""
    urls: Urls
    auth: Auth
    endpoint: Endpoint
    parsing: Parsing
    injection: Injection
    theme: Theme
    conversation_url_template: NotRequired[str]
    filters: NotRequired[Filters]
    meta: NotRequired[Meta]
    variables: NotRequired[dict[str, list[Lookup]]]
    """Where to find each template variable; each may use the ones before it. The first value found is used, and the
    others are tried if the site then refuses the conversation or cannot find it."""
    account_template: NotRequired[str]
    """Tells the user's accounts apart, for "only new or changed" exports."""
    headers: NotRequired[dict[str, str]]
    """Sent with every request but the session's and the lookups'."""
    routes: NotRequired[list[Route]]
    errors: NotRequired[list[ErrorRule]]
    dom: NotRequired[DomSource]
    pacing: NotRequired[Pacing]
    lists: NotRequired[list[Rows]]
    """Together, every conversation of the account."""
    search: NotRequired[Rows]
    """Takes `{query}`."""
    files: NotRequired[dict[str, File]]
    """The routes that parts name in `file`."""
    file_hosts: NotRequired[list[HostPermission]]
    """Other hosts that serve the site's files. They get no token."""


class ManifestEntry(TypedDict):
    manifest: AdapterManifest
    hooks: NotRequired[AdapterHooks]
