"""What the worker and the extension's pages can ask of a site, through its tab. See `browser/site_tabs.py`."""

from collections.abc import Awaitable, Callable
from typing import Any

from ctxport.browser.messaging import answer, ask
from ctxport.browser.window import detach, win
from ctxport.content.page_host import PageHost
from ctxport.content.reading import read_url
from ctxport.core.adapter import ManifestAdapter
from ctxport.core.host import Job
from ctxport.core.http.auth_extras import stored_token
from ctxport.core.manifest import AdapterManifest

_jobs: dict[str, Job] = {}


def _answer_as_job(kind: str, work: Callable[[Any, Job], Awaitable[Any]]) -> None:
    async def handle(question: Any, sender: Any) -> Any:
        ticket = question["job"]
        job = Job(ticket["paced"], ticket["patience_ms"], lambda left: _tell_of_wait(ticket["id"], left))
        _jobs[ticket["id"]] = job
        try:
            return await work(question, job)
        finally:
            del _jobs[ticket["id"]]

    answer(kind, handle)


def _tell_of_wait(job_id: str, left_ms: float) -> None:
    detach(ask("site.waiting", {"id": job_id, "left_ms": left_ms}))


def _cancel(job_id: str, sender: Any) -> None:
    if job_id in _jobs:
        _jobs[job_id].cancel()


def _token_state(manifest: AdapterManifest) -> dict[str, Any]:
    """For `worker/app_tabs.py`."""
    token = stored_token(manifest, PageHost(manifest))
    return {
        "origin": win.location.origin,
        "status": win.performance.getEntriesByType("navigation")[0].responseStatus,
        "token": token.read(),
        "signed_out": token.is_marked_signed_out(),
    }


def answer_for(adapter: ManifestAdapter) -> None:
    def read(question: Any, job: Job) -> Any:
        if question.get("id"):
            return adapter.fetch_by_id(question["id"], job)
        return read_url(adapter, question["url"], job)

    _answer_as_job("site.read", read)
    _answer_as_job("site.list", lambda question, job: adapter.list_page(question["cursor"], job))
    _answer_as_job("site.search", lambda question, job: adapter.search_page(question["query"], question["cursor"], job))
    _answer_as_job("site.file", lambda question, job: adapter.fetch_file(question["id"], question["file"], job))
    _answer_as_job("site.account", lambda question, job: adapter.account(job))
    answer("site.cancel", _cancel)
    answer("site.token", lambda question, sender: _token_state(adapter.manifest))
