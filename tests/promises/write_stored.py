"""Makes the released version write `stored/`, by its own pages and commands. `on_release.py` runs it."""

import json
import re
import shutil
import zipfile

from anyio.from_thread import start_blocking_portal
from pydantic import TypeAdapter

from ctxport import locations
from ctxport.core.manifest import AdapterManifest
from every_site.options_page import add_server
from everyday.doing import open_export, press, screen, unzipped, words
from mcp_server.rig import SHOP, Agent, Profile
from promises.storage import STORED, add_chats, add_chats_with_files, dump
from promises.test_commands import ADAPTER, CONVERSIONS, EXPORT
from promises.test_library import OFFERED
from standins import faults
from standins.server import Server
from standins.sites import discover
from tools.lab import Shop, isolate, run_cli

LISTED = ["chatgpt", "claude", "deepseek", "gemini", "grok", "huggingchat", "kimi", "mistral", "perplexity", "qwen"]


def test_ledger(new_user, sites, tmp_path):
    """Chats 0 and 1 of every site are exported. Then Claude's chat 2 is, without files."""
    user, chats = new_user(downloads=tmp_path / "downloads"), {}

    def export():
        press(user, "#start")
        screen(user, "done", 90)
        unzipped(user, tmp_path / "downloads")

    add_server(user, sites["open-webui"].origin)
    for site in [sites[site_id] for site_id in [*LISTED, "open-webui"]]:
        chats[site.id] = add_chats(site, 2)
        user.open(site.url_of(chats[site.id][0]))
        with user.another_tab():
            open_export(user, site)
            export()
    chats["claude"].append(sites["claude"].add_chat("Chat 2"))
    open_export(user, sites["claude"])
    press(user, "#scope-fresh")
    press(user, "[name=files]")
    export()
    dump(user, "ledger.json", chats)


def test_unfinished_export(new_user, chatgpt):
    """Chat 0 is saved, 1 has failed, 2 is empty, 3 lacks only its image, and 4 is not begun."""
    user, chats, gate = new_user(), add_chats_with_files(chatgpt), faults.Gate()
    chatgpt.inject(chats[1], faults.status(404))
    chatgpt.inject("file_map3", gate)
    user.open_extension_page("options.html")
    press(user, "#file_name")
    user.press("{site} {title}")
    user.wait(lambda: user.run("return chrome.storage.local.get()")["settings"]["file_name"] == "{site} {title}")
    open_export(user, chatgpt)
    press(user, "#start")
    assert gate.reached.wait(60)
    assert words(user, "#count") == "3 of 5"
    dump(user, "unfinished_export.json", {"chatgpt": chats})


def test_settings_and_servers(new_user, sites):
    user = new_user()
    add_server(user, sites["open-webui"].origin)
    for name in ("thinking", "tools", "sources", "timestamps", "front_matter"):
        press(user, f"[name={name}]")
    press(user, "[value=user-only]")
    press(user, "[name=site][value=chatgpt]")
    press(user, "#file_name")
    user.press("{site} {title}")
    user.wait(lambda: user.run("return chrome.storage.local.get()")["settings"]["file_name"] == "{site} {title}")
    dump(user, "settings.json", {})


def test_adapters_and_ai_clients(extension, tmp_path, monkeypatch):
    """Claude is open. One tool is off, one asks, and the rest are allowed."""
    profile = Profile(tmp_path, extension)
    isolate(monkeypatch, tmp_path)
    profile.cli("setup", "--user-data-dir", profile.profile)
    profile.cli("adapter", "install", "--file", shutil.copy(ADAPTER, tmp_path / "news.js"))
    with Server([*discover(), Shop()]) as world, profile.start(world) as user, start_blocking_portal() as portal:
        profile.allow_user_scripts()
        user.open(SHOP)
        tools = set(user.wait(profile.levels, "the adapter's tools"))
        user.open_extension_page("options.html")
        press(user, "#clients-site-claude")
        profile.set_tools("allow", *tools - {"undecided", "switched_off"}, adapter="news")
        profile.set_tools("off", "switched_off", adapter="news")
        with portal.wrap_async_context_manager(Agent(portal, "last year").connected()) as agent:
            agent.data("list_conversations", site="claude")
            agent.data("list_conversations", site="claude")
            agent.error("list_conversations", site="chatgpt")
        dump(user, "ai_clients.json", {})
    for folder in ("adapters", "tools"):
        (STORED / "data" / folder).mkdir(parents=True, exist_ok=True)
        for path in (tmp_path / "data" / folder).iterdir():
            text = path.read_text(encoding="utf-8").replace(str(tmp_path), "/home/user")
            (STORED / "data" / folder / path.name).write_text(text, encoding="utf-8")


def test_bundles(tmp_path):
    (STORED / "bundles").mkdir(exist_ok=True)
    names = {}
    for name, flags in CONVERSIONS.items():
        for suffix, more in (("md", []), ("json", ["--json"])):
            run_cli("convert", EXPORT, "-o", tmp_path, *flags, *more)
            (written,) = tmp_path.iterdir()
            names[suffix] = written.name
            shutil.move(written, STORED / "bundles" / f"{name}.{suffix}")
    (STORED / "bundles" / "names").write_text(json.dumps(names), encoding="utf-8")


def test_schema_and_sites(tmp_path, monkeypatch):
    def bare(value):
        """Without the titles and descriptions."""
        if isinstance(value, dict):
            return {k: bare(v) for k, v in value.items() if not (k in ("title", "description") and isinstance(v, str))}
        return [bare(item) for item in value] if isinstance(value, list) else value

    schema = bare(TypeAdapter(AdapterManifest).json_schema())
    (STORED / "manifest_schema.json").write_text(json.dumps(schema) + "\n", encoding="utf-8")

    release = locations.CHECKOUT
    monkeypatch.setattr(locations, "CHECKOUT", tmp_path)
    run_cli("site", "new", "my-site", "--host", "chat.example.com")
    sources = {"released/__init__.py": "", "released/core/__init__.py": ""}
    for root in (release, tmp_path):
        for name, folder in (("sites", "src_py/ctxport/sites"), ("fixtures", "tests/manifests/fixtures")):
            for path in sorted((root / folder).rglob("*.py")):
                sources[f"released/{name}/{path.relative_to(root / folder).as_posix()}"] = path.read_text("utf-8")
    internal = rf"\bctxport\.(sites|core\.(?!(?:{'|'.join(OFFERED)})\b)[\w.]+)"
    with zipfile.ZipFile(STORED / "sites.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        while waiting := sorted(sources.keys() - set(archive.namelist())):
            for module in re.findall("from " + internal, sources[waiting[0]]):
                if module != "sites":
                    path = module.replace(".", "/") + ".py"
                    sources[f"released/{path}"] = (release / "src_py/ctxport" / path).read_text("utf-8")
            archive.writestr(waiting[0], re.sub(internal, r"released.\1", sources[waiting[0]]))
