"""The manifest schema. Types only: pydantic checks a manifest against them, and none of this reaches the browser.

Paths are described in `paths.py`, templates in `templates.py`.
"""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from ctxport.core.hooks import AdapterHooks
from ctxport.core.manifest.dom import DomSource
from ctxport.core.manifest.field_types import CapturePattern, Colour, HostPermission, Origin, PageUrl, Pattern, Slug
from ctxport.core.manifest.injection import Composer as Composer
from ctxport.core.manifest.injection import CopyButton as CopyButton
from ctxport.core.manifest.injection import Injection as Injection
from ctxport.core.manifest.injection import ListItem as ListItem
from ctxport.core.manifest.requests import AccountSource as AccountSource
from ctxport.core.manifest.requests import Auth as Auth
from ctxport.core.manifest.requests import Details as Details
from ctxport.core.manifest.requests import Endpoint as Endpoint
from ctxport.core.manifest.requests import ErrorRule as ErrorRule
from ctxport.core.manifest.requests import File as File
from ctxport.core.manifest.requests import Lookup as Lookup
from ctxport.core.manifest.requests import Pacing as Pacing
from ctxport.core.manifest.requests import Paging as Paging
from ctxport.core.manifest.requests import Parents as Parents
from ctxport.core.manifest.requests import ProjectPaths as ProjectPaths
from ctxport.core.manifest.requests import Route as Route
from ctxport.core.manifest.requests import Rows as Rows
from ctxport.core.manifest.rules import Condition as Condition
from ctxport.core.manifest.rules import Markup, PartRule


class ServerCheck(TypedDict):
    """How to tell a self-hosted site's server from any other, when the user adds its address."""

    path: str
    """Answers a visitor with JSON. It starts with `/`."""
    when: list[Condition]
    """One of these holds for that reply."""


class Urls(TypedDict):
    """Which pages belong to the site."""

    host_permissions: list[HostPermission]
    """Where the content script runs. Requests go to these hosts only."""
    host_patterns: NotRequired[list[Pattern]]
    """Any page of the site. By default, those that `host_permissions` covers."""
    conversation_url_patterns: list[CapturePattern]
    """A conversation's page. The first group is its id."""
    unsaved_url_patterns: NotRequired[list[Pattern]]
    """A conversation's page without an id in its URL."""
    unsaved_id: NotRequired[Lookup]
    """Where such a page keeps the id, if anywhere."""
    self_hosted: NotRequired[bool]
    """The user adds the site's address. `host_permissions` is empty, patterns match any origin and sub-path, URLs
    start with `{origin}`, which holds the sub-path too, and requests go to that address only."""
    server_check: NotRequired[ServerCheck]
    """Without it, any server that answers is accepted, and none has a sub-path."""
    regions: NotRequired[list[Origin]]
    """Addresses that each have their own accounts. URLs start with `{origin}`, and CtxPort opens tabs only on the
    one that the user is on."""


class RoleMapping(TypedDict):
    """Who sent a message."""

    field: str
    """A path in a message."""
    mapping: dict[str, Literal["user", "assistant", "skip"]]
    """A role that is not listed leaves a placeholder and a warning."""
    others: NotRequired[Literal["user", "assistant"]]
    """The role of any other name, for a site where the field names a bot."""


class ContentExtraction(TypedDict):
    """Where things are in the reply. A time is ISO 8601, or an epoch count in seconds, milliseconds or microseconds."""

    messages_path: str
    """A list, or an object keyed by id."""
    text_path: NotRequired[str]
    """Needed unless `parsing.parts` or the `extract_message_text` hook is defined."""
    sort_field: NotRequired[str]
    """Orders messages that do not form a tree, if they all have it. Each alternative of the path is tried in turn."""
    sort_order: NotRequired[Literal["asc", "desc"]]
    """`asc` by default."""
    title_path: NotRequired[str]
    """In the reply."""
    id_path: NotRequired[str]
    """The conversation's id, for a reply read from a file."""
    created_path: NotRequired[str]
    """In the reply."""
    updated_path: NotRequired[str]
    """In the reply."""
    model_path: NotRequired[str]
    """In the reply. Without it, the last message's model is the conversation's."""
    project: NotRequired[ProjectPaths]
    """In the reply."""
    message_id_path: NotRequired[str]
    """In a message. By default, the tree's `id_path`. A paired prompt and answer share their record's."""
    message_time_path: NotRequired[str]
    """In a message."""
    message_model_path: NotRequired[str]
    """In a message."""
    author_path: NotRequired[str]
    """In a message. The name is shown in its heading."""
    partial_when: NotRequired[list[Condition]]
    """On the reply: the site gave only some of the messages. The user is warned, and an open page is read instead."""
    temporary_when: NotRequired[list[Condition]]
    """On the reply: the chat is one that the site does not save. The library never keeps it."""


class Tree(TypedDict):
    """The visible branch is the chain of parents above the leaf. Messages with no parent links are a plain list."""

    id_path: str
    """In a message."""
    parent_path: str
    """In a message."""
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
    """How a reply becomes a conversation."""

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
    """Messages that the site hides."""

    skip_when: NotRequired[list[Condition]]
    """A message that meets any of these is left out, without a warning."""


class ThemeTokens(TypedDict):
    """Each colour with its foreground must reach a contrast of 4.5."""

    primary: Colour
    """The accent."""
    secondary: Colour
    """A control under the pointer."""
    primary_foreground: Colour
    """Text on `primary`."""
    secondary_foreground: Colour
    """Text on `secondary`."""


class Theme(TypedDict):
    """`theme_of(on_light, on_dark)` in `ctxport.core.themes` makes one from two accents."""

    light: ThemeTokens
    dark: NotRequired[ThemeTokens]
    dark_selector: NotRequired[str]
    """Matches `<html>` or `<body>` in dark mode."""
    light_selector: NotRequired[str]
    """When neither selector matches, the page's text colour decides."""


class Meta(TypedDict):
    """What the README's table and the list of sites say about the site."""

    reliability: Literal["high", "medium", "low"]
    """How likely the adapter is to work on the live site."""
    coverage: NotRequired[str]
    """The kinds of page that it reads."""
    last_verified: NotRequired[str]
    """When someone last checked the adapter on the live site."""
    tested_against: NotRequired[str]
    """Real captures and their date, a real server, or a description only."""
    known_limitations: NotRequired[list[str]]
    """One sentence each."""
    other_names: NotRequired[list[str]]
    """What else a search of the list of sites finds it by, such as its Chinese name."""


class AdapterManifest(TypedDict):
    """A site. Its module names it `MANIFEST`, and its hooks, if any, `HOOKS`. It needs `auth`, `endpoint`, `parsing`,
    `injection` and `theme`, unless it has only a `dom`: then the open page is read, and no request is sent."""

    id: Slug
    """Names the site's script and its settings."""
    version: str
    """Such as `1.2.0`. Raise it with each change: a pack with a lower one gives way."""
    name: str
    """The site's name, as messages to the user give it."""
    provider: NotRequired[Slug]
    """The `source` in a copy's front matter. By default, the `id`."""
    urls: Urls
    auth: NotRequired[Auth]
    endpoint: NotRequired[Endpoint]
    """Reads one conversation."""
    parsing: NotRequired[Parsing]
    injection: NotRequired[Injection]
    theme: NotRequired[Theme]
    conversation_url_template: NotRequired[str]
    """A conversation's page, from `{conversation_id}` and `{origin}`."""
    data_export_url: NotRequired[PageUrl]
    """Where the site offers an export of the account that `ctxport convert` reads."""
    filters: NotRequired[Filters]
    meta: NotRequired[Meta]
    variables: NotRequired[dict[str, list[Lookup]]]
    """Where to find each template variable; each may use the ones before it. The first value found is used, and the
    others are tried if the site then refuses the conversation or cannot find it."""
    account: NotRequired[AccountSource]
    account_template: NotRequired[str]
    """The account's id, without `account`. Beside it, the key of an export's ledger in the older format."""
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
    confined: NotRequired[Literal["all", "all_but_files"]]
    """The requests that fail rather than follow a redirect to another origin: all, or all but those to `file_hosts`,
    which carry no header. CtxPort sets it for every pack."""


class ManifestEntry(TypedDict):
    manifest: AdapterManifest
    hooks: NotRequired[AdapterHooks]
