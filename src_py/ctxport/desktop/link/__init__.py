"""The desktop's end of the link to the browser. `protocol/link.py` describes the messages."""
