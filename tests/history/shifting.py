"""A site whose lists change between requests, behind the real engine."""

import itertools
from urllib.parse import parse_qsl, urlsplit

from ctxport.core.adapter import ManifestAdapter
from engine_host import EngineHost

PAGINGS = {
    "offset": {"items_path": "items", "counts": "items"},
    "offset with a flag": {"items_path": "items", "counts": "items", "more_path": "more"},
    "number": {"items_path": "items", "counts": "pages"},
    "time": {"items_path": "items", "cursor_params": {"at": "items.-1.time"}, "more_path": "more"},
    "a cursor that is a time": {"items_path": "items", "cursor_path": "before"},
    "a cursor that is an offset": {"items_path": "items", "cursor_path": "offset"},
}
SHELVES = ["main", "archive"]


class ShiftingSite:
    def __init__(self, paging, count, size, archived=0):
        self.paging, self.size = paging, size
        self.clock = itertools.count(1_700_000_000)
        self.chats = {}
        self.before_request = lambda number: None
        for number in range(count + archived):
            self.add(f"c{number}", SHELVES[number >= count])
        lists = [
            {
                "endpoint": {
                    "url_template": f"https://chat.example/{shelf}",
                    "query_params": {} if paging == "time" else {"at": "{cursor}"},
                    "paging": PAGINGS[paging],
                },
                "items_path": "items",
                "id_path": "id",
                "title_path": "id",
                "updated_path": "time",
            }
            for shelf in SHELVES
        ]
        urls = {"host_permissions": ["https://chat.example/*"]}
        manifest = {"id": "x", "provider": "x", "name": "X", "version": "1", "urls": urls, "lists": lists}
        manifest["auth"] = {"method": "cookie-session"}
        self.host = EngineHost(self.answer)
        self.adapter = ManifestAdapter(manifest, {}, self.host)

    def add(self, chat, shelf="main"):
        self.chats[chat] = {"id": chat, "shelf": shelf, "time": next(self.clock)}

    def edit(self, chat):
        self.chats[chat]["time"] = next(self.clock)

    def move(self, chat):
        """Without a new time, so that it lands in the middle of the other list."""
        self.chats[chat]["shelf"] = SHELVES[self.chats[chat]["shelf"] == "main"]

    def delete(self, chat):
        del self.chats[chat]

    def answer(self, request):
        self.before_request(len(self.host.requests))
        url = urlsplit(request["url"])
        at = dict(parse_qsl(url.query)).get("at")
        rows = sorted((c for c in self.chats.values() if c["shelf"] == url.path[1:]), key=lambda c: -c["time"])
        if self.paging.endswith("time"):
            rows = [row for row in rows if at is None or row["time"] < int(at)]
        else:
            rows = rows[int(at or 0) * (self.size if self.paging == "number" else 1) :]
        more = len(rows) > self.size
        cursors = {"before": rows[self.size - 1]["time"], "offset": int(at or 0) + self.size} if more else {}
        return {"items": rows[: self.size], "more": more} | cursors
