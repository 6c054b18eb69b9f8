"""A Gradio chat with set answers. It runs in a Python that has Gradio, with the port as its argument."""

import sys
import threading

import gradio

RICH = "**High** water:\n\n```python\nprint(6.2)\n```\n\n| Port | Time |\n| --- | --- |\n| Brest | 06:10 |"


def answer(prompt, history):
    if prompt == "Think":
        yield [gradio.ChatMessage("Musing.", metadata={"title": "Thinking"}), "First.", "Second."]
    elif prompt == "File":
        yield gradio.ChatMessage({"path": __file__})
    elif prompt == "Stall":
        yield "So far"
        threading.Event().wait()
    else:
        yield RICH


gradio.ChatInterface(answer, title="Tides").launch(server_name="127.0.0.1", server_port=int(sys.argv[1]))
