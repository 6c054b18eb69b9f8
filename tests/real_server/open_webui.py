"""Talk to a real Open WebUI."""

import contextlib
import json
from http.client import HTTPConnection

from standins.sites.open_webui import OpenWebUI, conversation
from standins.wire import Response


class RealServer:
    """With as much of a stand-in's interface as `Tab` needs."""

    id = "open-webui"
    home = "/"

    def __init__(self, port):
        self.port = port
        self.origin = f"http://127.0.0.1:{port}"
        self.token = ""

    def local_storage(self):
        return {"token": self.token}

    def cookies(self):
        return {}

    def fetch(self, url, method, headers, content):
        with contextlib.closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as http:
            http.request(method, url.removeprefix(self.origin), content, headers)
            reply = http.getresponse()
            return Response(reply.status, reply.read(), dict(reply.headers))

    def call(self, path, data=None, method=None):
        bearer = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        headers = {"Content-Type": "application/json", **bearer}
        reply = self.fetch(path, method or ("POST" if data else "GET"), headers, data and json.dumps(data))
        assert reply.status == 200, reply.text
        return reply.json()

    def is_up(self):
        try:
            return self.call("/health")
        except OSError:
            return False

    def add_chat(self, title, texts=None, rich=False):
        """With abandoned branches, and answers in both message formats."""
        writer = OpenWebUI()
        chat = writer.chats[writer.add_chat(title, texts)]
        if rich:
            writer.enrich(chat.id)
        return self.call("/api/v1/chats/new", {"chat": conversation(chat)["chat"]})["id"]


def open_chat(owner, real, chat):
    owner.open(f"{real.origin}/c/{chat}")
    owner.wait(lambda: owner.run("return document.querySelector('.chat-assistant')"), "the chat", 90)
    owner.control("copy-button")
