"""Gmail. The markup is the site's; the two data routes are this stand-in's own, since the adapter reads the page."""

from dataclasses import asdict
from typing import Any

from standins.mail.mailbox import Mailbox, attachment
from standins.standin import route
from standins.wire import Refusal, Request, Response


class Gmail(Mailbox):
    id = "gmail"
    name = "Gmail"
    hosts = ("mail.google.com", "mail-attachment.googleusercontent.com")
    layouts = ("default", "split")
    home = "/mail/u/1/"

    @route(r"/mail/u/1/")
    def page(self, request: Request) -> Response:
        if request.query.get("view") != "att":
            return self.app()
        if request.host == self.hosts[0]:
            return Response(302, headers={"Location": f"https://{self.hosts[1]}{request.target}"})
        mail = self.mail(request.query["th"])
        if mail is None or request.query["disp"] != "safe":
            raise Refusal(404, {})
        return attachment(request.query["attid"], mail.files[request.query["attid"]].encode())

    @route("/sync/list")
    def threads(self, request: Request) -> Any:
        return [asdict(mail) for mail in self.find(request.query.get("q"))]

    @route("/sync/thread/(.+)")
    def thread(self, request: Request, thread_id: str) -> Any:
        if mail := self.mail(thread_id):
            mail.unread = False
        return mail and asdict(mail)
