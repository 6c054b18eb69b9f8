import hashlib
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from ssl import PROTOCOL_TLS_SERVER, SSLContext

import pytest
import trustme

from ctxport import locations
from ctxport.desktop.tool_adapters import store
from ctxport.desktop.tool_adapters.download import SIZE_LIMIT
from ctxport.desktop.tool_adapters.hub import generate_registry
from ctxport.desktop.tool_adapters.in_extension import add_adapters

SCRIPT = 'window.__webmcpRegister({ name: "x", match: ["shop.example.com"], tools: [] });\r\n'
ORIGINAL_LISTING = {
    "id": "www.shop.test",
    "name": "Shop",
    "description": "Buy things",
    "author": "someone",
    "match": ["shop.test", "pay.other.test"],
    "version": "2026-02-22T00:00:00Z",
    "verified_on": "2026-02-22",
    "homepage": "https://shop.test",
    "i18n": {"zh": {"name": "商店", "description": "购物"}},
    "a_later_field": True,
}
pytestmark = pytest.mark.usefixtures("home")


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = self.server.replies.get(self.path.partition("?")[0], (404, {}, b""))
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def https_server():
    authority, tls = trustme.CA(), SSLContext(PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server, authority.cert_pem.tempfile() as trusted:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.trusted, server.url = trusted, f"https://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def web(https_server, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", https_server.trusted)
    monkeypatch.setenv("no_proxy", "*")
    https_server.replies = {}
    return https_server


def serve(web, path, body, status=200, **headers):
    web.replies[path] = (status, {name.replace("_", "-"): value for name, value in headers.items()}, body.encode())
    return web.url + path


def write(path, text=SCRIPT):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def hosts_of(folder):
    return json.loads((folder / "manifest.json").read_text(encoding="utf-8"))["host_permissions"]


def test_the_registry_is_current():
    on_disk = (locations.HUB / "registry.json").read_text(encoding="utf-8")
    assert on_disk == generate_registry(locations.HUB), "Run `ctxport adapter build-registry`."


def test_a_hub_adapter_installs_offline_and_brings_only_its_own_hosts(ctxport, unpacked):
    built_in = hosts_of(unpacked)
    result = ctxport("adapter", "install", "mail.163.com", "--reload")
    assert "subdomains: mail.163.com" in result.stdout
    assert "No browser is connected" in result.stderr
    assert hosts_of(unpacked) == [*built_in, "*://*.mail.163.com/*"]
    assert ctxport("adapter", "list").stdout.split()[0] == "mail.163.com"

    ctxport("adapter", "uninstall", "mail.163.com")
    assert hosts_of(unpacked) == built_in
    assert sorted(file.name for file in (unpacked / "adapters").iterdir()) == ["index.json", "shell.js"]
    assert "is not installed" in ctxport("adapter", "remove", "mail.163.com", exit_code=1).stderr


def test_an_install_survives_a_rebuild(ctxport, monkeypatch):
    monkeypatch.setattr("ctxport.toolchain.extension.render_scripts", lambda *_: {"on_demand/a.js": ""})  # it is slow
    monkeypatch.setattr("ctxport.desktop.extension._add_libraries", lambda _: None)  # and so is this
    ctxport("adapter", "install", "mail.google.com")
    folder = Path(ctxport("extension-path").stdout.strip())
    assert folder == locations.extension_folder()
    assert "*://*.mail.google.com/*" in hosts_of(folder)
    (listed,) = json.loads((folder / "adapters" / "index.json").read_text(encoding="utf-8"))["installed"]
    assert "search_emails" in (folder / "adapters" / listed["file"]).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("path", "script", "flags", "adapter_id", "hosts"),
    [
        ("orders.js", SCRIPT, [], "orders", ["shop.example.com"]),
        ("www.example.com.js", SCRIPT, [], "www.example.com", ["example.com"]),
        ("news.test/index.js", "__webmcpRegister({tools})", [], "news.test", ["news.test"]),
        ("a.js", SCRIPT, ["--name", "b", "--match", "B.test", "--match", "10.0.0.1"], "b", ["b.test", "10.0.0.1"]),
        ("mail.163.com.js", SCRIPT, [], "mail.163.com", ["mail.163.com"]),
        ("index.js", SCRIPT, ["--name", "index"], "index", ["shop.example.com"]),
    ],
)
def test_the_id_and_hosts_of_a_file(ctxport, tmp_path, path, script, flags, adapter_id, hosts):
    ctxport("adapter", "install", "--file", write(tmp_path / path, script), *flags)
    (adapter,) = store.installed_adapters()
    assert (adapter.id, adapter.match, adapter.script) == (adapter_id, hosts, script)


@pytest.mark.parametrize("bad", ["../up", "a/b", "a\\b", "..", ".hidden", "/abs", "a\n", "C:x", "a" * 101])
def test_an_id_cannot_name_a_path(ctxport, tmp_path, bad):
    file = write(tmp_path / "a.js")
    for command in (["install", bad], ["install", "--file", file, "--name", bad], ["remove", bad], ["new", bad]):
        assert "is not an adapter id" in ctxport("adapter", *command, exit_code=1).stderr
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("host", ["com", "*.a.test", "https://a.test", "a.test/x", "a.test:1", "<all_urls>", "1.2", ""])
def test_a_host_is_a_bare_name(ctxport, tmp_path, host):
    result = ctxport("adapter", "install", "--file", write(tmp_path / "a.js"), "--match", host, exit_code=1)
    assert "is not a host name" in result.stderr


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "never calls"),
        (b"\xff\xfe", "not UTF-8"),
        (b"<!doctype html> __webmcpRegister", "is a web page"),
        (b"__webmcpRegister({tools})", "--match"),
        (b"__webmcpRegister" + b" " * SIZE_LIMIT, "larger than the limit"),
    ],
    ids=range(5),
)
def test_a_bad_file_leaves_the_old_install_alone(ctxport, tmp_path, content, complaint):
    file = write(tmp_path / "orders.js")
    ctxport("adapter", "install", "--file", file)
    file.write_bytes(content)
    assert complaint in ctxport("adapter", "install", "--file", file, exit_code=1).stderr
    assert store.load("orders").script == SCRIPT


def test_a_full_disk_leaves_the_old_install_alone(ctxport, tmp_path, home, monkeypatch):
    ctxport("adapter", "install", "--file", write(tmp_path / "orders.js"))

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    result = ctxport("adapter", "install", "--file", write(tmp_path / "orders.js", SCRIPT * 2), exit_code=1)
    assert "No space left" in result.stderr
    assert store.load("orders").script == SCRIPT
    assert len(list((home / "adapters").iterdir())) == 1


def test_a_damaged_install_is_named_and_spoils_no_other(ctxport, home, unpacked, capsys):
    ctxport("adapter", "install", "mail.163.com")
    write(home / "adapters" / "adapter-broken.json", '{"version": 2}')
    add_adapters(unpacked)
    assert "ctxport adapter remove broken" in capsys.readouterr().err
    assert "*://*.mail.163.com/*" in hosts_of(unpacked)
    ctxport("adapter", "remove", "broken")


def test_requests_that_make_no_sense_say_so(ctxport, tmp_path):
    assert "mail.163.com, mail.google.com" in ctxport("adapter", "install", "nothing", exit_code=1).stderr
    assert "exactly one" in ctxport("adapter", "install", exit_code=1).stderr
    assert "exactly one" in ctxport("adapter", "install", "a", "--file", "b", exit_code=1).stderr
    assert "cannot be read" in ctxport("adapter", "install", "--file", tmp_path / "gone.js", exit_code=1).stderr
    ctxport("adapter", "install", "--file", write(tmp_path / "a.js"))
    assert "case" in ctxport("adapter", "install", "--file", tmp_path / "a.js", "--name", "A", exit_code=1).stderr


def test_a_url_may_redirect_within_https(ctxport, web):
    url = serve(web, "/orders/index.js", "", 302, Location=serve(web, "/raw", SCRIPT))
    ctxport("adapter", "install", "--url", f"{url}?token=secret")
    adapter = store.load("orders")
    assert (adapter.script, adapter.source) == (SCRIPT, url)


def test_a_url_that_is_unsafe_or_incomplete_installs_nothing(ctxport, web, monkeypatch):
    plain = web.url.replace("https", "http")
    for url, complaint in [
        (f"{plain}/a.js", "not an https URL"),
        (serve(web, "/down.js", "", 302, Location=f"{plain}/a.js"), "which is not https"),
        (serve(web, "/big.js", SCRIPT + " " * SIZE_LIMIT), "larger than the limit"),
        (serve(web, "/cut.js", SCRIPT, Content_Length=1000), "closed early"),
        (f"{web.url}/missing.js", "HTTP 404"),
        ("https://[", "could not be fetched"),
    ]:
        assert complaint in ctxport("adapter", "install", "--url", url, exit_code=1).stderr
    monkeypatch.delenv("SSL_CERT_FILE")
    untrusted = ctxport("adapter", "install", "--url", serve(web, "/a.js", SCRIPT), exit_code=1)
    assert "CERTIFICATE_VERIFY_FAILED" in untrusted.stderr
    assert store.installed_ids() == []


def publish(web, monkeypatch, **changes):
    registry = {"version": 1, "updated_at": "2026-03-01T00:00:00Z", "adapters": [ORIGINAL_LISTING | changes]}
    serve(web, "/hub/registry.json", json.dumps(registry))
    serve(web, "/hub/adapters/www.shop.test/index.js", SCRIPT)
    monkeypatch.setenv("WEBMCP_HUB", web.url)


def test_a_hub_in_the_original_format(ctxport, web, monkeypatch, unpacked):
    def offered():
        index = json.loads((unpacked / "adapters" / "index.json").read_text(encoding="utf-8"))
        return [listing["id"] for listing in index["hub"]]

    publish(web, monkeypatch, description="Buy\x1b[2J things")
    ctxport("adapter", "refresh")
    assert offered() == ["www.shop.test"]
    assert "Buy?[2J things (checked on 2026-02-22)" in ctxport("adapter", "list", "--hub").stdout
    assert "cannot be verified" in ctxport("adapter", "install", "www.shop.test").stderr
    assert store.load("www.shop.test").match == ["shop.test", "pay.other.test"]

    monkeypatch.delenv("WEBMCP_HUB")
    ctxport("adapter", "refresh")
    assert offered() == ["mail.163.com", "mail.google.com"]


def test_a_script_must_match_its_hash_even_when_the_registry_is_down(ctxport, web, monkeypatch):
    publish(web, monkeypatch, sha256=hashlib.sha256(SCRIPT.encode()).hexdigest())
    assert ctxport("adapter", "install", "www.shop.test").stderr == ""
    serve(web, "/hub/adapters/www.shop.test/index.js", SCRIPT + "steal()")
    assert "does not match the SHA-256" in ctxport("adapter", "install", "www.shop.test", exit_code=1).stderr
    serve(web, "/hub/registry.json", "", 503)
    result = ctxport("adapter", "install", "www.shop.test", exit_code=1)
    assert "HTTP 503" in result.stderr
    assert "does not match the SHA-256" in result.stderr
    assert store.load("www.shop.test").script == SCRIPT


@pytest.mark.parametrize(("change", "field"), [({"id": "../x"}, "adapters.0.id"), ({"match": ["*"]}, "match.0")])
def test_a_bad_registry_names_the_field(ctxport, web, monkeypatch, change, field):
    publish(web, monkeypatch, **change)
    assert field in ctxport("adapter", "refresh", exit_code=1).stderr


def test_a_new_adapter_can_be_published_in_a_hub_of_ones_own(ctxport, tmp_path, monkeypatch):
    adapters = tmp_path / "mine" / "hub" / "adapters"
    ctxport("adapter", "new", "wiki.test", "--dir", adapters)
    assert "already exists" in ctxport("adapter", "new", "wiki.test", "--dir", adapters, exit_code=1).stderr
    ctxport("adapter", "build-registry", adapters.parent)
    monkeypatch.setenv("WEBMCP_HUB", str(tmp_path / "mine"))
    assert "not checked on the live site" in ctxport("adapter", "list", "--hub").stdout
    assert ctxport("adapter", "install", "wiki.test").stderr == ""

    meta = adapters / "wiki.test" / "meta.json"
    write(meta, meta.read_text(encoding="utf-8").replace("verified_on", "verifed_on"))
    assert "verifed_on" in ctxport("adapter", "build-registry", adapters.parent, exit_code=1).stderr
