"""One HTTPS server on loopback for all stand-ins. The Host header picks the site."""

import base64
import contextlib
import hashlib
import socket
import ssl
import sys
import threading
from collections.abc import Iterable
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any, Self

import trustme
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from standins.sites import discover
from standins.standin import StandIn
from standins.wire import Request, Response


class Server(ThreadingTCPServer):
    """Serves from the moment it is made, until `close()` or the end of a `with` block."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, sites: Iterable[StandIn] | None = None) -> None:
        super().__init__(("127.0.0.1", 0), Connection)
        self.sites = {site.id: site for site in (discover() if sites is None else sites)}
        self.hosts = [host for site in self.sites.values() for host in site.hosts]
        self.port = self.server_address[1]
        self.crashes: list[BaseException] = []  # bugs in a stand-in, which a client would take for a network error
        self.authority = trustme.CA()
        certificate = self.authority.issue_cert(*self.hosts)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(self.tls)
        key = x509.load_pem_x509_certificate(certificate.cert_chain_pems[0].bytes()).public_key()
        digest = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest()
        self.key_pin = base64.b64encode(digest).decode()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def reset(self) -> None:
        self.crashes.clear()
        for site in self.sites.values():
            site.reset()

    def close(self) -> None:
        self.reset()
        self.shutdown()
        self.server_close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def finish_request(self, request: Any, client_address: Any) -> None:
        # The handshake runs here, in the connection's thread: Chrome opens spare connections and leaves them idle.
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        hung_up = contextlib.suppress(ConnectionError, ssl.SSLError)
        with hung_up, self.tls.wrap_socket(request, server_side=True) as secured:
            Connection(secured, client_address, self)

    def handle_error(self, request: Any, client_address: Any) -> None:
        self.crashes.append(sys.exception() or RuntimeError())
        super().handle_error(request, client_address)


class Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Server

    def answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, f"https://{self.headers['Host']}{self.path}", dict(self.headers), body)
        site = next((site for site in self.server.sites.values() if site.serves(request.host)), None)
        self.deliver(site.handle(request) if site else Response(421))

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = answer

    def deliver(self, response: Response) -> None:
        if response.delivery != "whole":
            self.close_connection = True
        if response.delivery == "dropped":
            # Chrome silently repeats a request that got no byte at all.
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-")
            return
        self.send_response(response.status)
        headers = {"Cache-Control": "no-store", **response.headers, "Content-Length": str(len(response.body))}
        for name, value in [*headers.items(), *(("Set-Cookie", line) for line in response.cookies)]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.body if response.delivery == "whole" else response.body[: len(response.body) // 2])
        if response.delivery == "stalled":
            self.rfile.read(1)

    def log_message(self, format: str, *args: Any) -> None:
        """Each stand-in keeps its own log."""
