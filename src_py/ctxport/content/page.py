"""CtxPort in one page, while the site is switched on: what every control shares."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from ctxport.browser.dom import KeyEvent
from ctxport.browser.i18n import t
from ctxport.browser.messaging import check_extension, failure_of, is_orphaned
from ctxport.browser.settings import Settings, bundle_options
from ctxport.browser.window import detach, listen, new, win
from ctxport.bundle.options import Options
from ctxport.content.controls.injector import ManifestInjector
from ctxport.content.controls.toast import Toast
from ctxport.content.copy_run import Action, Choice, CopyRun, FetchedChats, Outcome
from ctxport.content.loading import load_module
from ctxport.core.manifest import AdapterManifest
from ctxport.protocol.method import Result

if TYPE_CHECKING:
    from ctxport.content.batch.mode import Batch
    from ctxport.content.controls.preview.dialog import Preview

_HAS_OWN_ESCAPE = "ctxport-ui[data-place=over], dialog, [role=dialog], [role=menu]"
_ARRIVED = "ctxport-arrived"


class Page:
    def __init__(self, site: AdapterManifest, settings: Settings) -> None:
        self.site = site
        self.settings = settings
        self.injector = ManifestInjector(site)
        self.toast = Toast(self.injector.shadow_roots)
        self._usual_copy: Action = self._copy_as_set
        self._copy_run: CopyRun | None = None
        self.batch: Batch | None = None
        self.preview: Preview | None = None
        listen(win, "keydown", self._escape, self.injector.signal, True)
        if not win.document.dispatchEvent(new(win.Event, _ARRIVED, {"cancelable": True})):  # see `close`
            self.toast.show("warning", t("cut_short_by_update"))

    def options(self) -> Options:
        return bundle_options(self.settings)

    def is_previewing(self) -> bool:
        return bool(self.preview and self.preview.dialog.isConnected)  # the site may have swept it out of the page

    def _running(self) -> CopyRun | None:
        return self._copy_run if self._copy_run and self._copy_run.running else None

    async def run(self, choice: Choice, action: Action, earlier: CopyRun | None = None) -> bool:
        """Start a run in place of the one that is running. It goes on from what an `earlier` one fetched."""
        copy_run = CopyRun(self.site, self.toast, choice, action, self._again)
        running = self._running()
        if running:
            running.supersede()
            unfinished = running if running.choice["batch"] else running.dropped
            if choice["batch"]:
                earlier = earlier or unfinished
            else:
                copy_run.dropped = unfinished
        if earlier:
            copy_run.fetched = earlier.fetched
        self._copy_run = copy_run
        return await copy_run.run()

    def _again(self, earlier: CopyRun) -> None:
        def start(choice: Choice) -> None:
            detach(self.run(choice, earlier.action, earlier))

        if self.batch:
            self.batch.with_ticked(start)
        else:
            start(earlier.choice)

    async def copy_chats(self, choice: Choice) -> bool:
        """Copy as the settings say, or what an open Preview shows. A second click does not start it over."""
        if self.preview and self.is_previewing():
            self.preview.copy_shown()
            return False
        running = self._running()
        if running and running.choice == choice and running.action is self._usual_copy:
            return False
        return await self.run(choice, self._usual_copy)

    async def _copy_as_set(self, fetched: FetchedChats) -> Outcome:
        from ctxport.content.copying import copy_fetched

        return await copy_fetched(fetched, self.options())

    async def prepare_to_copy(self) -> None:
        """Get the scripts and the token while the pointer is on its way. If that fails, the click will say why."""
        scripts = [load_module("content.copying"), load_module("hooks." + self.site["id"])]
        await win.Promise.allSettled(scripts + [self._prepare_to_read()])

    async def _prepare_to_read(self) -> None:
        from ctxport.content.reading import prepare_to_read

        await prepare_to_read(self.site)

    async def reporting(self, work: Callable[[], Awaitable[Result]]) -> Result | None:
        """What the work gives, or None once the toast says why it failed."""
        try:
            check_extension()
            return await work()
        except Exception as error:
            self.toast.show_failure(failure_of(error))
            return None

    def _escape(self, event: KeyEvent) -> None:
        """Each press ends one thing. In a text box it is the site's key, but for a single copy that is under way."""
        if event.key != "Escape" or event.isComposing or event.repeat or self.is_previewing():
            return
        if event.target.closest(_HAS_OWN_ESCAPE):
            return
        typing = event.composedPath()[0].matches(":read-write")
        running = self._running()
        if running and not (typing and running.choice["batch"]):
            event.preventDefault()
            event.stopImmediatePropagation()  # or the site would stop the reply that it is writing
            running.cancel()
        elif typing:
            return
        elif self.batch:
            self.batch.close()
        else:
            self.toast.hide()

    def close(self) -> None:
        running = self._running()
        if is_orphaned() and (running or self.batch or self.toast.asks_for_reload()):
            # The script that replaces this one has texts, and says so. Only an event reaches it.
            win.document.addEventListener(_ARRIVED, lambda event: event.preventDefault(), {"once": True})
        if running:
            running.supersede()
        self.toast.hide()
        self.injector.cleanup()
