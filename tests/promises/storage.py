"""A profile's storage as a file in `stored/`, and the chats that it speaks of."""

import json
from pathlib import Path

from standins.chats import File

STORED = Path(__file__).with_name("stored")
PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(40))

_HELPERS = """
const done = (request) => new Promise((resolve, reject) => {
  request.onsuccess = request.oncomplete = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});
const walk = async (value, swap) => {
  const swapped = await swap(value);
  if (swapped !== undefined) return swapped;
  if (value === undefined) return { $undefined: true };
  if (value === null || typeof value != "object") return value;
  if (value.$undefined) return undefined;
  if (Array.isArray(value)) return Promise.all(value.map((item) => walk(item, swap)));
  const members = Object.entries(value).map(async ([key, member]) => [key, await walk(member, swap)]);
  return Object.fromEntries(await Promise.all(members));
};
"""
_DUMP = (
    _HELPERS
    + """return (async () => {
  const spell = async (value) =>
    value instanceof Blob ? { $blob: new Uint8Array(await value.arrayBuffer()).toBase64() } : undefined;
  const databases = {};
  for (const { name, version } of await indexedDB.databases()) {
    const database = await done(indexedDB.open(name));
    const stores = {};
    for (const table of database.objectStoreNames) {
      const store = database.transaction(table).objectStore(table);
      const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
      stores[table] = await walk(keys.map((key, at) => [key, values[at]]), spell);
    }
    database.close();
    databases[name] = { version, stores };
  }
  return JSON.stringify({ local: await chrome.storage.local.get(), databases });
})()"""
)
_RESTORE = (
    _HELPERS
    + """return (async () => {
  const revive = (value) =>
    value?.$blob === undefined ? undefined : new Blob([Uint8Array.from(atob(value.$blob), (c) => c.charCodeAt())]);
  const { local, databases } = JSON.parse(arguments[0]);
  await chrome.storage.local.set(local);
  for (const [name, { version, stores }] of Object.entries(databases)) {
    await done(indexedDB.deleteDatabase(name));
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => Object.keys(stores).forEach((table) => opening.result.createObjectStore(table));
    const database = await done(opening);
    for (const [table, rows] of Object.entries(await walk(stores, revive))) {
      const transaction = database.transaction(table, "readwrite");
      for (const [key, value] of rows) transaction.objectStore(table).put(value, key);
      await done(transaction);
    }
    database.close();
  }
})()"""
)


def add_chats(site, count=5):
    return [site.add_chat(f"Chat {number}") for number in range(count)]


def add_chats_with_files(chatgpt):
    """Chat 2 is empty. Chats 0 and 3 have an upload that is gone, another, an image, a citation and an unknown part."""
    chatgpt.add_file("file-notes", File("notes.txt", b"my notes", "text/plain"))
    chats = []
    for number in range(5):
        raw = chatgpt.make(f"Chat {number}", [] if number == 2 else [f"Question {number}", f"Answer {number}"])
        if number in (0, 3):
            asked, answered = [node["message"] for node in raw["mapping"].values() if node["message"]][-2:]
            asked["metadata"]["attachments"] = [{"id": f"file-{n}", "name": f"{n}.txt"} for n in ("gone", "notes")]
            chatgpt.add_file(f"file_map{number}", File("map", PNG, "image/png"))
            image = {"content_type": "image_asset_pointer", "asset_pointer": f"sediment://file_map{number}"}
            mark = "\ue200cite\ue202turn0search0\ue201"
            parts = [image, {"content_type": "hologram"}, f"Answer {number} {mark}"]
            answered["content"] = {"content_type": "multimodal_text", "parts": parts}
            source = {"title": "Tide table", "url": "https://sea.example/today", "attribution": "sea.example"}
            cited = {"type": "grouped_webpages", "matched_text": mark, "items": [source]}
            answered["metadata"]["content_references"] = [cited]
        chats.append(chatgpt.add(raw))
    return chats


def dump(user, name, chats):
    """`chats` has the ids of each site's chats, in the order of their making."""
    user.open_extension_page()
    text = json.dumps({"chats": chats} | json.loads(user.run(_DUMP)), indent=1, ensure_ascii=False)
    (STORED / name).write_text(text + "\n", encoding="utf-8")


def restore(user, name, chats):
    """A stand-in makes new ids each time, so `chats` gives those that take the place of the stored ones."""
    text = (STORED / name).read_text(encoding="utf-8")
    stored = json.loads(text)["chats"]
    for site_id, ids in chats.items():
        for old, new in zip(stored[site_id], ids, strict=False):
            text = text.replace(old, new)
    user.open_extension_page()
    user.run(_RESTORE, text)
