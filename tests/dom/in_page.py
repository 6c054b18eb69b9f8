"""Runs in the browser: the reader on any markup, with any `dom` block."""

from ctxport.browser.window import win
from ctxport.content.page_reader.messages import MessageReader
from ctxport.content.page_reader.scrolling.scroll_through import ScrollThrough
from ctxport.core.host import Job
from ctxport.core.notices import in_english


def read(dom, html, chat_id=""):
    if html is not None:
        win.document.body.innerHTML = html
    warnings = []
    reader = MessageReader(dom, win.document, lambda warning: warnings.append(in_english(warning)))
    messages = [reader.read(element) for element in reader.elements()]
    messages = reader.completed(messages)
    return {"title": reader.heading(chat_id), "messages": messages, "warnings": warnings}


async def read_by_scrolling(dom):
    warnings = []
    reader = MessageReader(dom, win.document, lambda warning: warnings.append(in_english(warning)))
    scroll = ScrollThrough(reader, win.location.href, Job())
    await scroll.run()
    return {"messages": reader.completed(scroll.transcript.messages()), "warnings": warnings}
