"""A model behind OpenAI's API, which streams the answers that a test has lined up."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answers = []
        self.may_end = threading.Event()
        """While it is clear, an answer goes on and on."""
        self.may_end.set()
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._start("application/json")
        self.wfile.write(json.dumps({"data": [{"id": "scripted", "object": "model"}]}).encode())

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self._start("text/event-stream")
        self._send({"content": self.server.answers.pop(0)})
        while not self.server.may_end.wait(0.05):
            self._send({"content": f" and then tide {time.monotonic_ns() % 9973}"})
        self._send({}, "stop")
        self.wfile.write(b"data: [DONE]\n\n")

    def _start(self, media_type):
        self.send_response(200)
        self.send_header("Content-Type", media_type)
        self.end_headers()

    def _send(self, delta, reason=None):
        chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def log_message(self, *_):
        pass
