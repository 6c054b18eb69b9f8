"""ChatGPT's export omits the tool messages that held generated images. Only its `library_files.json` names them."""

from typing import Any, NamedTuple

from ctxport.core.manifest.paths import list_at, text_at, time_at
from ctxport.core.model import Conversation, Message
from ctxport.core.runtime.boundary import field, to_json
from ctxport.sites.chatgpt.files import stored_image

_NO_PLACE = "The export does not say where a generated image belongs, so its placeholder is at the end."


class _Image(NamedTuple):
    name: str
    message_id: str


class GeneratedImages:
    def __init__(self) -> None:
        self._by_chat: dict[str, dict[str, _Image]] = {}
        self.generations: dict[str, str] = {}
        """By file id. The privacy portal names a generated image after its generation."""

    def take(self, item: Any) -> bool:
        """Whether the item is a generated image of some chat."""
        chat, file_id = text_at(item, "origination_thread_id"), text_at(item, "file_id")
        generation = text_at(item, "image_gen_generation_id")
        if not (chat and file_id and generation):
            return False
        self.generations[file_id] = generation
        image = _Image(text_at(item, "file_name"), text_at(item, "origination_message_id"))
        self._by_chat.setdefault(chat, {})[file_id] = image
        return True

    def add_images(self, conversation: Conversation, reply: Any) -> None:
        if conversation["source"] != "chatgpt":
            return
        if any(part["type"] == "image" for message in conversation["messages"] for part in message["parts"]):
            self._note_generations(reply)
        images = self._by_chat.get(conversation["id"])
        if not images:
            return
        text, visible = to_json(reply), _visible_nodes(reply)
        for file_id, image in images.items():
            node = field(field(reply, "mapping"), image.message_id)
            if f'{file_id}"' in text or (node and visible and image.message_id not in visible):
                continue  # the chat has it already, or it belongs to an abandoned branch
            time = time_at(node, "message.create_time")
            if not time and _NO_PLACE not in conversation["warnings"]:
                conversation["warnings"].append(_NO_PLACE)
            _answer_at(conversation["messages"], time)["parts"].append(
                stored_image(f"sediment://{file_id}", image.name, "")
            )

    def _note_generations(self, reply: Any) -> None:
        mapping = field(reply, "mapping")
        for node in mapping.values() if isinstance(mapping, dict) else []:
            for item in list_at(node, "message.content.parts"):
                if generation := text_at(item, "metadata.dalle.gen_id|metadata.generation.gen_id"):
                    self.generations[text_at(item, "asset_pointer").partition("://")[2]] = generation


def _visible_nodes(reply: Any) -> set[str]:
    visible: set[str] = set()
    key = text_at(reply, "current_node")
    while key and key not in visible:
        visible.add(key)
        key = text_at(field(field(reply, "mapping"), key), "parent")
    return visible


def _answer_at(messages: list[Message], time: str) -> Message:
    """The answer that was under way or came next at that time, or with no time the last. It is made if need be."""
    earlier = [index for index, message in enumerate(messages) if "" < message.get("time", "") <= time]
    index = earlier[-1] if earlier else len(messages) - 1
    if messages[index]["role"] == "user":
        index += 1
    if index == len(messages) or messages[index]["role"] == "user":
        messages.insert(index, {"role": "assistant", "parts": [], "sources": []})
    return messages[index]
