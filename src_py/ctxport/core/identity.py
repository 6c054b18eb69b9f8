"""What makes two chats, or two accounts, the same one. `site` is a manifest's `provider`, a conversation's `source`."""

from ctxport.core.manifest import AdapterManifest
from ctxport.core.manifest.conditions import is_permitted, origin_of
from ctxport.core.model import Account, Conversation
from ctxport.core.runtime.boundary import Regex

_UUID = Regex("^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$", "i")


def chat_key(site: str, chat_id: str, server: str = "") -> str:
    """`site/id`, or `site@server/id` with the `server_of` a self-hosted site. A chat without an id has no key: `""`."""
    return _key(site, server, chat_id) if chat_id else ""


def key_of(conversation: Conversation) -> str:
    return chat_key(conversation["source"], conversation["id"], conversation.get("origin", ""))


def account_key(account: Account) -> str:
    return _key(account["site"], account["origin"], account["id"])


def server_of(manifest: AdapterManifest, origin: str) -> str:
    """The origin, where it is part of a chat's identity."""
    return origin if manifest["urls"].get("self_hosted") else ""


def server_in(manifest: AdapterManifest, url: str) -> str:
    """What precedes a chat's own path in its address: the origin, with any sub-path. Empty for another page."""
    own_path = manifest.get("conversation_url_template", "").removeprefix("{origin}").partition("{")[0]
    place = url.partition("#")[0].partition("?")[0]
    origin = origin_of(place)
    end = place.rfind(own_path) if own_path.strip("/") else -1
    return origin.lower() + place[len(origin) : end] if origin and end >= len(origin) else ""


def origin_at(manifest: AdapterManifest, origin: str, url: str) -> str:
    """A page's `{origin}`. On a self-hosted site that is the server's address, which may have a sub-path."""
    servers = manifest["urls"]["host_permissions"] if manifest["urls"].get("self_hosted") else []
    return ([host.removesuffix("/*") for host in servers if is_permitted(url, [host])] + [origin])[0]


def account_origin(manifest: AdapterManifest, origin: str) -> str:
    """The origin, where it is part of an account's. A region is the same one with `www.` and without."""
    bare = origin.replace("//www.", "//")
    regions = [region for region in manifest["urls"].get("regions", []) if region.replace("//www.", "//") == bare]
    return regions[0] if regions else server_of(manifest, origin)


def _key(site: str, origin: str, its_id: str) -> str:
    place = f"{site}@{origin}" if origin else site
    return f"{place}/{its_id.lower() if _UUID.test(its_id) else its_id}"  # a link may spell a UUID in capitals
