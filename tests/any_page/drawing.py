"""Chats as different apps draw them, and pages that only look like one."""

PROMPTS = ["Why are there tides?", "And twice a day?", "ok", "Show it in Python"]
REPLIES = [
    ("<p>The <b>moon</b> pulls the nearer ocean harder.</p>", "The **moon** pulls the nearer ocean harder."),
    ("<p>There are two bulges:</p><ul><li>near</li><li>far</li></ul>", "There are two bulges:\n\n- near\n- far"),
    ("<p>Good.</p>", "Good."),
    ('<p>Here:</p><pre><code class="language-python">tide(12)</code></pre>', "Here:\n\n```python\ntide(12)\n```"),
]
TEXTS = [text for prompt, (_, reply) in zip(PROMPTS, REPLIES, strict=True) for text in (prompt, reply)]
STYLE = """<style>
  :root { color-scheme: light dark; font: 15px/1.5 system-ui }
  body { margin: 0; color: light-dark(#111, #eee) } main { max-width: 720px; margin: 60px auto }
  textarea { width: 100% }
  .a1 { display: flex; justify-content: flex-end } .a2 { background: #8883; padding: 8px 14px; border-radius: 16px }
  .glyph { font-family: "Some Icons", serif }
</style>"""

# By name: a prompt and a reply, around `{}`.
MAKES = {
    "attributes": ('<div data-from="user">{}</div>', '<div data-from="assistant">{}</div>'),
    "classes": ('<div class="row humanTurn">{}</div>', '<div class="row botTurn">{}</div>'),
    "bubbles": ('<div class="a1"><div class="a2">{}</div></div>', '<div class="b1">{}</div>'),
    "names and times": (
        '<div class="m n1"><b class="w">You</b><div class="t">{}</div><small>10:42</small></div>',
        '<div class="m n2"><b class="w">Assistant</b><div class="t">{}</div><small>10:43</small></div>',
    ),
    "avatars": (
        '<div class="m"><i class="glyph user-avatar">face</i><div class="t">{}</div></div>',
        '<div class="m"><i class="glyph bot-avatar">smart_toy</i><div class="t">{}</div></div>',
    ),
    "exchanges": ('<section><div class="a1"><div class="a2">{}</div></div>', '<div class="b1">{}</div></section>'),
    "list items": ('<li class="user">{}</li>', '<li class="assistant">{}</li>'),
    "shadow roots": (
        '<x-turn from="user"><template shadowrootmode="open"><div>{}</div></template></x-turn>',
        '<x-turn from="bot"><template shadowrootmode="open"><div>{}</div></template></x-turn>',
    ),
    "slots": (
        '<x-turn from="user"><template shadowrootmode="open"><div><slot></slot></div></template>{}</x-turn>',
        '<x-turn from="bot"><template shadowrootmode="open"><div><slot></slot></div></template>{}</x-turn>',
    ),
}
UNTELLING = ('<div class="k q7">{}</div>', '<div class="k z3">{}</div>')


def thread(make, exchanges=4, start=0):
    asked, told = MAKES.get(make, make)
    return "".join(asked.format(PROMPTS[n]) + told.format(REPLIES[n][0]) for n in range(start, exchanges))


def page(inside, after=""):
    return f"""<!doctype html><title>Tides</title>{STYLE}
    <aside><a href="/1">Why are there tides?</a> <a href="/2">Soup</a> <span>Ada</span></aside>
    <main><h1>Tides</h1><div id="thread">{inside}</div>{after}
    <form><textarea></textarea><button>Send</button></form><p>It can make mistakes.</p></main>"""


def repeated(row):
    return "".join(
        row.format(prompt, reply, n) for n, (prompt, (reply, _)) in enumerate(zip(PROMPTS, REPLIES, strict=True))
    )


QUESTIONS = repeated('<div class="question">{0}</div><div class="answer">{1}</div>')
NOT_CHATS = {
    "an article": page(repeated("<h2>{0}</h2>{1}")),
    "questions and a newsletter": f'<main>{QUESTIONS}</main><form><input name="email"></form>',
    "questions and a contact form": f'<main>{QUESTIONS}</main><form><input name="who"><textarea></textarea></form>',
    "questions and a box for feedback": page(QUESTIONS),
    "a forum": page(
        repeated(
            '<div class="post own a1"><a href="/u/ada">Ada</a><div class="a2">{0}</div></div>'
            '<div class="post reply"><a href="/u/bo{2}">Bo</a>{1}</div>'
        )
    ),
    "a price list": page(
        repeated('<div class="item">{1}</div><div class="a1"><a href="/buy/{2}">Buy it now</a></div>')
    ),
    "a toolbar above a reply": page(
        f'<div class="a1"><button>Share</button></div><div class="bot">{REPLIES[0][0]}</div>'
    ),
    "an account above a reply": page(f'<header class="a1 user">Ada</header><div class="bot">{REPLIES[0][0]}</div>'),
    "text that is in no turn": page(thread("attributes", 1) + "And the sun helps it." + thread("attributes", 2, 1)),
    "an empty chat": page(""),
    "an unanswered prompt": page(MAKES["attributes"][0].format(PROMPTS[0])),
}
