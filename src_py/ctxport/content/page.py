"""CtxPort in one page, while the site is switched on: what every control shares."""

from typing import Any

from ctxport.browser.settings import Settings, bundle_options
from ctxport.bundle.options import Options
from ctxport.content.copying import copy_haul
from ctxport.content.errand import Action, Choice, Errand
from ctxport.content.injector import ManifestInjector
from ctxport.content.parts import load_part
from ctxport.content.toast import Toast
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.errors import as_failure


class Page:
    def __init__(self, adapter: ManifestAdapter, settings: Settings) -> None:
        self.adapter = adapter
        self.settings = settings
        self.injector = ManifestInjector(adapter.manifest)
        self.toast = Toast(self.injector.surfaces)
        self._usual_copy: Action = lambda haul: copy_haul(haul, self.options())
        self.errand: Errand | None = None
        self.batch: Any = None
        """`on_demand.batch.Batch`, while batch mode is on."""

    def options(self) -> Options:
        return bundle_options(self.settings)

    async def run(self, choice: Choice, action: Action) -> bool:
        """Start an errand in place of the one that is running."""
        if self.errand:
            self.errand.supersede()
        self.errand = Errand(self.adapter, self.toast, choice, action)
        return await self.errand.run()

    async def copy_chats(self, choice: Choice) -> bool:
        """Copy as the settings say. A second click on the same thing does not start it over."""
        errand = self.errand
        if errand and errand.is_running() and errand.choice == choice and errand.action is self._usual_copy:
            return False
        return await self.run(choice, self._usual_copy)

    async def use(self, part: str, entry: str, *arguments: Any) -> Any:
        """Call a function of `content/on_demand/<part>.py` with this page, loading the part if need be."""
        try:
            module = await load_part(part)
            return await module[entry](self, *arguments)
        except Exception as error:
            self.toast.show_failure(as_failure(error))
            return None

    def close(self) -> None:
        if self.errand:
            self.errand.supersede()
        self.toast.hide()
        self.injector.cleanup()
