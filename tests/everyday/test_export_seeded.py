"""A folder under git that `convert` and the browser write in turn, with images and uploads."""

import base64
import copy
import json
import shutil
import subprocess
import uuid

import pytest

from convert.converting import convert, zipped
from everyday.doing import carry_on_from, keep_a_tab_on, open_export, press, screen, unzip_over, words
from everyday.test_export import PNG, links
from everyday.test_export_folder import by_chat, change
from standins import faults
from standins.chats import File

SHOTS = {f"file_{number:032}": PNG + bytes([number]) for number in range(3)}
FIRST, SECOND, THIRD = SHOTS


class Notes:
    def __init__(self, user, downloads, path):
        self.user, self.downloads, self.path = user, downloads, path
        path.mkdir()
        self.git("init")

    def git(self, *arguments):
        program = shutil.which("git") or pytest.skip("git is not installed")
        return subprocess.run([program, *arguments], cwd=self.path, check=True, capture_output=True).stdout.decode()

    def changes(self):
        """The paths that differ from the last call's."""
        lines = self.git("status", "--porcelain", "-z", "-uall").split("\0")
        self.git("add", "-A")
        return {line[3:] for line in lines if line[1:2].strip()}

    def convert(self, raws, files=None):
        official = self.path.parent / "official.export"
        official.write_bytes(
            zipped({"conversations.json": raws} | {f"{key}.dat": file for key, file in (files or {}).items()})
        )
        assert convert(str(official), "-o", str(self.path)).exit_code == 0
        return self.changes()

    def export(self, site, *choices, carry_on=False, ending="done"):
        if not self.user.other_tabs():
            keep_a_tab_on(self.user, site)
        open_export(self.user, site)
        if carry_on:
            carry_on_from(self.user, self.path)
        for choice in (*choices, "#start"):
            press(self.user, choice)
        screen(self.user, ending)
        unzip_over(self.user, self.downloads, self.path)
        return self.changes()

    def name(self, chat):
        return by_chat(self.path)[chat].name

    def linked(self, chat):
        return [(self.path / path).read_bytes() for path in links((self.path / self.name(chat)).read_bytes())]


@pytest.fixture
def notes(user, downloads, tmp_path):
    return Notes(user, downloads, tmp_path / "notes")


def with_shots(chatgpt):
    """Every pasted screenshot has the same name."""
    raw = chatgpt.make("Café — 计划", ["Look", "Nice"])
    asked = [node["message"] for node in raw["mapping"].values() if node["message"]][-2]
    pictures = [{"content_type": "image_asset_pointer", "asset_pointer": f"sediment://{key}"} for key in SHOTS]
    asked["content"] = {"content_type": "multimodal_text", "parts": [*pictures, "Look"]}
    asked["metadata"]["attachments"] = [{"id": key, "name": "image.png"} for key in SHOTS]
    for key, content in SHOTS.items():
        chatgpt.add_file(key, File("image.png", content, "image/png"))
    return chatgpt.add(raw)


@pytest.mark.parametrize("is_seeded", [True, False])
def test_an_image_that_the_site_has_lost_stays_in_the_folder_and_linked(chatgpt, notes, is_seeded):
    chat, plain = with_shots(chatgpt), chatgpt.add_chat("Plain")
    older = copy.deepcopy([chatgpt.chats[each].raw for each in (chat, plain)])
    assert len(notes.convert(older, SHOTS) if is_seeded else notes.export(chatgpt)) == 6
    name = notes.name(chat)
    del chatgpt.files[FIRST]
    change(chatgpt, chat, title="Renamed")
    assert notes.export(chatgpt, "#scope-fresh", carry_on=is_seeded) == {name, "index.md"}
    assert notes.linked(chat) == list(SHOTS.values())
    assert notes.export(chatgpt) == set()
    assert notes.export(chatgpt, "[name=files]") == set()
    assert notes.convert(older, SHOTS) == set()


def test_an_image_that_comes_late_takes_no_other_s_file(chatgpt, notes):
    chat = with_shots(chatgpt)
    chatgpt.inject(FIRST, faults.status(403))
    notes.export(chatgpt, ending="partial")
    chatgpt.heal()
    del chatgpt.files[SECOND]
    assert len(notes.export(chatgpt, "#scope-fresh")) == 3
    assert notes.linked(chat) == list(SHOTS.values())

    (notes.path / links((notes.path / notes.name(chat)).read_bytes())[2]).unlink()
    notes.export(chatgpt, carry_on=True)
    assert notes.linked(chat) == list(SHOTS.values())


def test_the_files_that_claude_s_own_export_lacks_are_fetched_and_then_stay_linked(user, claude, notes):
    chat, plain = claude.add_chat("Pictured"), claude.add_chat("Plain")
    asked, answered = claude.chats[chat].raw["chat_messages"]
    asked["files"] = [{"file_kind": "image", "file_uuid": "shot", "file_name": "shot.png"}]
    made = {"path": "/mnt/user-data/outputs/plan.py", "file_text": "pass"}
    answered["content"].insert(0, {"type": "tool_use", "name": "create_file", "input": made})
    claude.files |= {"shot": File("shot.png", PNG, "image/png"), made["path"]: File("plan.py", b"pass", "text/plain")}
    raws = [claude.chats[each].raw for each in (chat, plain)]
    notes.convert(raws)
    user.store({"settings": {"version": 1, "file_name": "{site} {local_date} {title}"}})
    changed = notes.export(claude, carry_on=True)
    assert (len(changed), notes.name(plain) in changed, notes.linked(chat)) == (3, False, [PNG, b"pass"])
    assert notes.convert(raws) == set()
    open_export(user, claude)
    carry_on_from(user, notes.path)
    assert words(user, "#fresh-count") == "0 conversations"
    later = json.loads(json.dumps(raws[0])) | {"updated_at": "2030-01-01T00:00:00Z"}
    assert (notes.convert([later]), notes.linked(chat)) == ({notes.name(chat), "index.md"}, [PNG, b"pass"])


def test_a_thread_that_convert_knew_by_its_uuid_gets_the_site_s_whole_copy_in_the_same_file(sites, notes):
    site, thread = sites["perplexity"], uuid.uuid4()
    chat = site.chats.pop(site.add_chat("Tides"))
    chat.id = "tides-" + base64.urlsafe_b64encode(thread.bytes).decode().rstrip("=")
    site.chats[chat.id] = chat
    entry = {"entry_uuid": str(thread), "query": "Why?", "answer": "Abridged.", "created_at": "2030-01-01T00:00:00Z"}
    converted = notes.convert({"conversations": [{"context_uuid": "c", "context_title": "Old", "entries": [entry]}]})
    assert notes.export(site, carry_on=True) == converted
    assert "Answer about Tides" in by_chat(notes.path)[chat.id].read_text(encoding="utf-8")


def test_a_first_export_leaves_the_user_s_own_index(user, chatgpt, notes):
    chatgpt.add_chat("Tides")
    (notes.path / "index.md").write_text("# Mine", encoding="utf-8")
    notes.changes()
    changed = notes.export(chatgpt, carry_on=True)
    assert (len(changed), "index (CtxPort).md" in changed, "index.md" in changed) == (2, True, False)
    assert notes.export(chatgpt) == set()
