"""New-chat pages with real editors, and handing text to many of them at once: each takes seconds of waiting."""

from pathlib import Path
from typing import NamedTuple

from javascript import bundle

PAGE = """<!doctype html><meta charset="utf-8"><title>New chat</title>
<style>
  form {{ margin: 300px auto; width: 600px; border: 1px solid }}
  #prompt-textarea {{ white-space: pre-wrap; width: 100%; max-height: 300px; overflow: auto }}
  .ql-clipboard {{ position: absolute; left: -9999px }}
  p {{ margin: 0 }}
</style>
<form><div id="tray"></div><div id="place"></div><button>Send</button></form>
<script src="/editors.js"></script>
<script>
  var sent = 0;
  addEventListener("submit", (event) => {{ sent++; event.preventDefault() }});
  addEventListener("keydown", (event) => {{ if (event.key === "Enter") sent++ }}, true);
  const onPaste = (act) => addEventListener("paste", (event) => {{
    event.preventDefault();
    event.stopPropagation();
    act(event.clipboardData.getData("text/plain"));
  }}, true);
  const put = (text, {{ state, dispatch }} = editor.view) =>
    dispatch(state.tr.insertText(text, 1, state.doc.content.size - 1));
  {script}
</script>"""

HAND_OVER = """
const [urls, text] = arguments;
const look = () => [window.editor?.text() ?? standin.draft(), window.sent ?? 0,
  [...document.querySelectorAll("ctxport-ui")]
    .map((host) => host.shadowRoot.querySelector("[data-ctxport=toast]")?.dataset.state).find(Boolean)];
// In the content script's world: the signal that ends its watch on the user's typing.
const spy = () => {
  const add = addEventListener;
  window.addEventListener = (kind, handler, options) => {
    if (kind === "beforeinput") window.watch = options.signal;
    add(kind, handler, options);
  };
};
const inScript = async (tabId, func) => (await chrome.scripting.executeScript({ target: { tabId }, func }))[0].result;
Promise.all(urls.map(async (url) => {
  const { id } = await chrome.tabs.create({ url, active: false });
  while ((await chrome.tabs.get(id)).status !== "complete") await new Promise((done) => setTimeout(done, 50));
  await inScript(id, spy);
  const payload = { id: url, text, notes: [] };
  const { value } = await chrome.tabs.sendMessage(id, { kind: "composer.fill", payload });
  const [{ result }] = await chrome.scripting.executeScript({ target: { tabId: id }, world: "MAIN", func: look });
  return [value, ...result, await inScript(id, () => window.watch?.aborted === false)];
})).then((rows) => window.rows = rows)"""


class Handed(NamedTuple):
    result: str
    text: str
    """As the editor's own model has it."""
    sent: int
    toast: str


def serve_new_chat(site, script, path="/"):
    site.serve("/editors.js", bundle(Path(__file__).with_name("editors.jsx")))
    return site.serve(path, PAGE.format(script=script))


def hand_to_each(user, site, scripts, text):
    urls = {name: serve_new_chat(site, scripts[name], f"/new/{number}") for number, name in enumerate(scripts)}
    return hand_to_urls(user, urls, text)


def hand_to_urls(user, urls, text):
    user.open_extension_page()
    user.run(HAND_OVER, [*urls.values()], text)
    rows = user.wait(lambda: user.run("return window.rows"), "every tab's result", 120)
    assert {row[0] for row in rows if row[-1]} <= {"filled", "attached"}, "listeners were left in the page"
    return {name: Handed(*row[:-1]) for name, row in zip(urls, rows, strict=True)}
