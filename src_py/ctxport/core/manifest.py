"""The manifest schema. Types only: pydantic checks a manifest against them, and none of this reaches the browser.

Paths are described in `paths.py`, templates in `templates.py`.
"""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from ctxport.core.dom_manifest import DomSource, HtmlReply
from ctxport.core.errors import Kind
from ctxport.core.field_types import CapturePattern, Colour, HostPermission, HttpsUrl, PageUrl, Pattern, Positive, Slug
from ctxport.core.hooks import AdapterHooks
from ctxport.core.parts_manifest import Condition as Condition
from ctxport.core.parts_manifest import Markup, PartRule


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
    self_hosted: NotRequired[bool]
    """The user adds the site's address. `host_permissions` is empty, patterns match any origin, URLs start with
    `{origin}`, and requests go to the page's own origin only."""


class Auth(TypedDict):
    method: Literal["cookie-session", "bearer-from-api", "bearer-from-storage", "none"]
    session_endpoint: NotRequired[HttpsUrl]
    """Gives the bearer token."""
    token_path: NotRequired[str]
    expires_path: NotRequired[str]
    token_ttl_ms: NotRequired[Positive]
    """The longest a token is reused. Ten minutes by default."""
    token: NotRequired["Lookup"]
    """Where the page stores the bearer token. It is read for each request, and once more after a refusal."""
    token_optional: NotRequired[bool]
    """Without a stored token, cookies alone are tried."""


class Paging(TypedDict):
    """Repeats a request with `{cursor}` filled, and joins the pages' items into the first reply."""

    items_path: str
    cursor_path: NotRequired[str]
    """Without it, the cursor is a count: see `counts`."""
    counts: NotRequired[Literal["items", "pages"]]
    cursor_params: NotRequired[dict[str, str]]
    """For a cursor of several values: the later pages' query parameters, each with the path of its value."""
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
    query_params: NotRequired[dict[str, Any]]
    """Templates. A parameter whose variable has no value is left out. A list or an object is sent as JSON text."""
    body_template: NotRequired[Any]
    """Sent as JSON, with the templates in its strings filled."""
    form: NotRequired[dict[str, Any]]
    """A URL-encoded body, filled as `query_params` is."""
    requires: NotRequired[list[str]]
    """Variables without which the user counts as signed out."""
    json_pattern: NotRequired[CapturePattern]
    """The reply is a page, and the first group is the JSON in it."""
    html: NotRequired[HtmlReply]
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
    companions: NotRequired[dict[str, "Companion"]]
    """Further requests for the same conversation. Each reply is added to this one's, under its name."""
    details: NotRequired["Details"]


class Companion(TypedDict):
    endpoint: Endpoint
    lacking: NotRequired[str]
    """Makes it optional: what the copy lacks, such as `title`, if this request fails. The user is warned."""


class Details(TypedDict):
    """For a reply that only lists its messages: asks for their content, with a batch of ids as `{ids:json}`."""

    outline_path: str
    """The list in the first reply. Each item is merged with its details."""
    id_path: str
    endpoint: Endpoint
    items_path: str
    batch_size: Positive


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
    renew: bool
    """`request` gives a token that goes stale: it is asked again, once, if the site rejects the request."""


class Route(TypedDict):
    """Pages that are read from another endpoint, such as shares."""

    url_pattern: Pattern
    endpoint: Endpoint


class ErrorRule(TypedDict):
    """Names a failure by the reply's body, whatever its HTTP status. The first rule that fits counts."""

    when: NotRequired[Condition]
    status: NotRequired[Positive]
    """Fits only a JSON reply with this HTTP status."""
    kind: Kind
    detail: NotRequired[str]
    """The cause, for a message that gives one."""
    detail_path: NotRequired[str]
    """The site's own words for the cause, which win."""


class RoleMapping(TypedDict):
    field: str
    mapping: dict[str, Literal["user", "assistant", "skip"]]
    """A role that is not listed leaves a placeholder and a warning."""
    others: NotRequired[Literal["user", "assistant"]]
    """The role of any other name, for a site where the field names a bot."""


class ContentExtraction(TypedDict):
    messages_path: str
    """A list, or an object keyed by id."""
    text_path: NotRequired[str]
    """Needed unless `parsing.parts` or the `extract_message_text` hook is defined."""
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
    partial_when: NotRequired[list[Condition]]
    """On the reply: the site gave only some of the messages. The user is warned, and an open page is read instead."""


class Tree(TypedDict):
    """The visible branch is the chain of parents above the leaf. Messages with no parent links are a plain list."""

    id_path: str
    parent_path: str
    leaf_path: NotRequired[str]
    """In the reply. Each alternative is tried in turn. Without a usable one, the newest leaf is taken."""
    leaf_param: NotRequired[str]
    """A parameter of the page's URL that names a message on screen. It wins over `leaf_path`."""
    leaf_storage_key: NotRequired[str]
    """An entry of local storage that does the same, after `leaf_param`."""
    children_path: NotRequired[str]
    """Below the message so named, the branch follows each last child. Without this, it ends at the last listed."""
    root_ids: NotRequired[list[str]]
    """Parent ids that mean "none". Any other parent that is missing gives a warning."""
    unlisted_root: NotRequired[bool]
    """The first message's parent is never in the reply, whatever its id."""


class Parsing(TypedDict):
    role: RoleMapping
    content: ContentExtraction
    tree: NotRequired[Tree]
    join_replies: NotRequired[bool]
    """Consecutive assistant messages are one turn."""
    name_models: NotRequired[bool]
    """Where several models answer in one conversation, each reply has its model as its author."""
    paired: NotRequired[bool]
    """Each record holds a prompt and its answer. It is read twice, with `role.field` as `user`, then `assistant`."""
    parts: NotRequired[list[PartRule]]
    """A message's typed parts and sources, in order. It takes the place of `content.text_path`."""
    markup: NotRequired[Markup]
    unfinished_when: NotRequired[list[Condition]]
    """On a reply that is read by `parts`: it was stopped, has failed or is still being written."""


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
    row_selector: NotRequired[str]
    """The row around a link, where it is taller than the link."""


class Composer(TypedDict):
    new_chat_url: PageUrl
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
    omits_empty: NotRequired[bool]
    """The site leaves empty lists out, so `{}` is an empty page."""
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
