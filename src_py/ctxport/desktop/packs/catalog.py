"""The sites as this user has them: those of CtxPort, their own modules, and the packs."""

import pkgutil
from collections.abc import Callable

import typer

from ctxport import locations, sites
from ctxport.core.manifest import ManifestEntry
from ctxport.core.packs import Standing, with_packs
from ctxport.core.validation.faults import in_english
from ctxport.core.validation.judging import judge, judge_all
from ctxport.desktop import terminal
from ctxport.desktop.imports.formats import SITE_NAMES
from ctxport.desktop.packs import store
from ctxport.toolchain.problems import BuildError
from ctxport.toolchain.sites import load_site_modules, pack_schema


class Catalog:
    def __init__(self, warn: Callable[[str], None], *, trusts_shipped: bool = False) -> None:
        try:
            modules = load_site_modules(own=locations.own_sites(), trusts_shipped=trusts_shipped)
        except BuildError as error:
            modules = load_site_modules(trusts_shipped=trusts_shipped)
            warn(f"Your own sites are left out. {error}")
        self._entries = {entry["manifest"]["id"]: entry for entry in modules.values()}
        self._schema = pack_schema(modules)
        self.built_in = [entry["manifest"] for entry in modules.values()]
        shipped = [found.name for found in pkgutil.iter_modules(sites.__path__, f"{sites.__name__}.")]
        self.own = [entry["manifest"]["id"] for name, entry in modules.items() if name not in shipped]
        self.changes = store.changes()
        self.standings = judge_all(self.changes, self.built_in, self._schema)

    def judge(self, text: str) -> Standing:
        return judge(text, self.built_in, self.standings, self._schema)

    def names(self) -> dict[str, str]:
        """Of every site, by provider."""
        return {site["provider"]: site["name"] for site in with_packs(self.built_in, self.standings)}

    def readers(self) -> dict[str, ManifestEntry]:
        """Each site that can read a saved reply, by provider. A pack with only a `dom` leaves that to the built-in."""
        hooks = {site_id: entry["hooks"] for site_id, entry in self._entries.items()}
        able = [site for site in self.built_in + with_packs(self.built_in, self.standings) if "parsing" in site]
        return {site["provider"]: {"manifest": site, "hooks": hooks.get(site["id"], {})} for site in able}


def for_reading(named: str | None = None) -> Catalog:
    """The catalog for a command that reads files. It checks the value of `--site`, and warns of each unused pack."""
    catalog = Catalog(terminal.warn, trusts_shipped=True)
    for standing in catalog.standings:
        if standing["state"] != "in_use":
            terminal.warn(why_unused(standing))
    known = sorted({*catalog.readers(), *SITE_NAMES})
    if named is not None and named not in known:
        raise typer.BadParameter(f"{named!r} is not one of {', '.join(known)}.", param_hint="--site")
    return catalog


def faults_of(standing: Standing) -> list[str]:
    return [in_english(found) if found["field"] else f"the pack {in_english(found)}" for found in standing["faults"]]


def why_unused(standing: Standing) -> str:
    site_id = standing["id"]
    if standing["state"] == "outdated":
        cause = f"the built-in version {standing['built_in']} is later than its {standing['version']}"
    else:
        cause = faults_of(standing)[0]
    return f"The pack for {site_id} is not used: {cause}. To drop it, run `ctxport site remove {site_id}`."
