"""What the tests of the page reader share."""

DOM = {
    "user": {"selector": ".prompt", "body_selector": ".typed"},
    "assistant": {"selector": ".reply"},
    "author_selector": ".name",
    "thinking_selector": ".thought",
    "attachment_selector": ".card",
    "remove_selector": ".toolbar, .name",
    "unfinished_selector": ".streaming",
    "cut_selector": ".expand",
    "code": {
        "block_selector": ".editor",
        "language_selector": ".label",
        "line_selector": ".row",
        "inline_selector": ".mono",
    },
    "documents": {
        "card_selector": ".doc",
        "panel_selector": ".panel",
        "title_selector": "h6",
        "text_selector": ".text",
    },
    "sources": {"link_selector": ".used a", "title_selector": "b", "number_attribute": "data-source"},
    "math_attribute": "data-math",
    "link_attribute": "data-cite",
    "html_attribute": "data-table",
}


def text_of(message):
    return "\n\n".join(part["text"] for part in message["parts"] if part["type"] == "text")


def reply_text(read, markup):
    [message] = read(f'<div class="reply">{markup}</div>')["messages"]
    return text_of(message)
