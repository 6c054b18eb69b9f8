"""Runs in the browser: the reader on any markup, with any `dom` block."""

from ctxport.browser.window import win
from ctxport.content.html.messages import MessageReader


def read(dom, html):
    if html is not None:
        win.document.body.innerHTML = html
    warnings = []
    reader = MessageReader(dom, win.document, lambda warning: warnings.append(warning))
    messages = [reader.read(element) for element in reader.elements()]
    return {"title": reader.heading(), "messages": messages, "warnings": warnings}
