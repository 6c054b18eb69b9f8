"""The saved page, opened from a file in Chromium."""

import io
import re

import pytest
from pypdf import PdfReader
from selenium_axe_python import Axe

from ctxport.toolchain import rendering
from ctxport.toolchain.problems import BuildError
from html_page.samples import ATTACK, DATA_URL, HOSTILE_FILES, LEAK, hostile, showcase
from html_page.writers import NOW, Read, as_pdf, on_cpython, show
from library.keeping import chat
from parity import BrowserError, InChromium

POLICY = re.compile('<meta http-equiv="Content-Security-Policy".*')
FOUND = """return {
  ran: window.ran ?? null,
  requests: performance.getEntriesByType("resource").map((each) => each.name),
  active: [...document.querySelectorAll("script, base, iframe, body style, body meta")].map((each) => each.outerHTML),
  handlers: [...document.all].flatMap((each) => each.getAttributeNames()).filter((name) => /^on/.test(name)),
  fixed: [...document.querySelectorAll("body *")].filter((each) => getComputedStyle(each).position === "fixed").length,
}"""
VIOLATIONS = """return axe.run({preload: false, resultTypes: ["violations"]})
  .then(({violations}) => violations.map((v) => v.id))"""
PAPER_PX = 680  # A4, less its margins
TOO_WIDE = """return [...document.querySelectorAll("pre, table, math, math > *, math > * > *, img")]
  .filter((each) => each.getBoundingClientRect().right > innerWidth + 1
    || (each.matches("pre") && each.scrollWidth > each.clientWidth))
  .map((each) => each.textContent.slice(0, 40))"""


def test_hostile_text_in_every_field_stays_text(write, user, chatgpt, tmp_path):
    options = {"thinking": True, "timestamps": True, "file_links": HOSTILE_FILES}
    missing = [dict.fromkeys(["title", "url", "reason"], ATTACK)]
    page = write("page", hostile(), options, ATTACK)["text"]
    others = [write(name, [hostile()], missing, options)["text"] for name in ("many", "rich")]
    for html in [page, *others]:
        show(user, POLICY.sub("", html), tmp_path / "page.html")  # the first guard must hold without the second
        assert user.run(FOUND) == {"ran": None, "requests": [], "active": [], "handlers": [], "fixed": 0}
        read = Read(html)
        assert all(href.startswith(("https://example.com", LEAK, "#")) for href in read.values("href"))
        assert [source.partition(";")[0] for source in read.values("src")] == ["data:image/png", "data:image/svg+xml"]
        assert len(read.values("id")) == len(set(read.values("id")))
    show(user, page.replace("<main>", f"<main><script>ran=1</script><img src={LEAK}>"), tmp_path / "page.html")
    assert user.run("return [window.ran, document.title]") == [None, ATTACK]
    assert all("Content Security Policy" in error for error in user.errors())
    places = [".title", ".facts", ".warning", ".contents a", ".typed", ".speaker:has(small)", "pre", "summary"]
    for place in [*places, ".part", ".absent", ".language", ".sources li"]:
        texts = user.run("return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)", place)
        assert any(ATTACK[:80] in text for text in texts), place
    assert chatgpt.log == []


def test_it_reads_on_a_telephone_in_the_dark_and_prints_whole(write, user, tmp_path):
    def emulate(width, theme, media=""):
        user.cdp("Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False)
        user.cdp("Emulation.setEmulatedMedia", media=media, features=[{"name": "prefers-color-scheme", "value": theme}])
        return user.run("return getComputedStyle(document.body).backgroundColor")

    html = write("page", showcase(), {"thinking": True, "file_links": {"plot": DATA_URL}}, NOW)["text"]
    show(user, html, tmp_path / "page.html")
    try:
        assert emulate(320, "dark") == "rgb(27, 29, 35)"
        assert user.run("return document.documentElement.scrollWidth <= innerWidth")
        if write is on_cpython:  # it takes seconds, and the two pages are alike
            Axe(user.driver).inject()
            assert user.run(VIOLATIONS) == []
        assert emulate(PAPER_PX, "dark", "print") == "rgb(255, 255, 255)"
        assert user.run(TOO_WIDE) == []
    finally:
        user.cdp("Emulation.clearDeviceMetricsOverride")
    pages = PdfReader(io.BytesIO(as_pdf(user))).pages
    text = "".join("".join(page.extract_text().split()) for page in pages)
    for word in ["foldedword", "Source7", "hour,height", "codeend", "sumend", "rowend", "17,283,938"]:
        assert word in text
    links = [note.get_object().get("/A", {}).get("/URI") for page in pages for note in page.get("/Annots", [])]
    assert {"https://example.com/tables", "https://example.com/7"} <= set(links)


def test_no_heading_is_left_at_the_foot_of_a_sheet(user, tmp_path):
    sections = [f"## Heading\n\n{'Words. ' * (number * 7 % 60 + 1)}\n\n```sh\nls\n```" for number in range(40)]
    texts = [text for section in sections for text in ("Why?", section)]
    show(user, on_cpython("page", chat("a", *texts), {}, NOW)["text"], tmp_path / "page.html")
    feet = [page.extract_text().split()[-1] for page in PdfReader(io.BytesIO(as_pdf(user))).pages]
    assert len(feet) > 8 and set(feet) <= {"Why?", "Words.", "ls"}


def test_a_build_that_was_made_offline_says_so(shared_user, tmp_path, monkeypatch):
    def offline(_):
        raise BuildError("npm could not fetch libraries")

    monkeypatch.setattr(rendering, "fetch_libraries", offline)
    (tmp_path / "on_demand").mkdir()
    with pytest.raises(BuildError):
        rendering.add_rendering_libraries(tmp_path)
    script = (tmp_path / "on_demand" / "libraries.js").read_text(encoding="utf-8")
    with pytest.raises(BrowserError, match="made offline"):
        InChromium(shared_user.driver, "html_page.in_browser", after=script).call("html_page.in_browser", "load")
