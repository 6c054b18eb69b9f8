"""The browser's twin of `extras.py`. `toolchain.sites.engine_extras` puts these modules in a site's script."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    globalThis: Any = None


def add_companions(client: Any, endpoint: Any, reply: Any, ctx: Any, job: Any) -> Any:
    return globalThis.ctxport["core.http.companions"].add_companions(client, endpoint, reply, ctx, job)


def read_declared(parsing: Any, raw: Any, role: Any) -> Any:
    return globalThis.ctxport["core.reading.declared_parts"].read_declared(parsing, raw, role)
