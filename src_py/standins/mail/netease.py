"""163 Mail. The markup and the URLs are the site's; the replies are JSON here, since the adapter reads the page."""

import io
import zipfile
from dataclasses import asdict
from html import escape
from typing import Any

from standins.mail.mailbox import Mail, Mailbox, attachment
from standins.standin import route
from standins.wire import Refusal, Request, Response, text_response

SID = "sEcReTsId0123456789"


class NetEase(Mailbox):
    id = "netease"
    name = "163 Mail"
    hosts = ("mail.163.com",)
    layouts = ("default", "alternate")  # two sources describe an open mail differently
    home = f"/js6/main.jsp?sid={SID}"

    def _asked_for(self, request: Request) -> Mail:
        mail = self.mail(request.query["mid"])
        if mail is None or request.query["sid"] != SID:
            raise Refusal(404, {})
        return mail

    @route("/js6/main.jsp")
    def page(self, request: Request) -> Response:
        return self.app()

    @route("/js6/s", "POST")
    def call(self, request: Request) -> Any:
        if request.query["func"] == "mbox:readMessage":
            self._asked_for(request).unread = False
            return asdict(self._asked_for(request))
        return [asdict(mail) for mail in self.find(request.query.get("q"))]

    @route("/js6/read/readhtml.jsp")
    def body(self, request: Request) -> Response:
        marker = 'id="content"' if self.layout == "default" else 'class="netease_mail_readhtml"'
        return text_response(f"<div {marker}>{escape(self._asked_for(request).bodies[0])}</div>")

    @route("/js6/read/readdata.jsp")
    def download(self, request: Request) -> Response:
        files = self._asked_for(request).files
        if "part" in request.query:
            name = list(files)[int(request.query["part"])]
            return attachment(name, files[name].encode())
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return attachment("附件.zip", packed.getvalue())
