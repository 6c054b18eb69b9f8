"""Where a chat's images and uploads go: `files/<the chat's name>/<their own name>`."""

from ctxport.bundle.file_names import UniqueNames, extension_of, safe_name
from ctxport.bundle.signatures import file_ending
from ctxport.core.model import Part
from ctxport.core.runtime.boundary import Regex

FILES = "files"
_IMAGE_TYPE = Regex(r"^image/([a-z]+)")


class ChatFiles:
    """One chat's paths, which are the values of `Options.file_links`. Ask in the order of the chat's parts."""

    def __init__(self, chat_name: str, placed: list[str]) -> None:
        """`placed` are the paths that this copy of the chat has been given so far."""
        self._folder = f"{FILES}/{chat_name.removesuffix(extension_of(chat_name)).rstrip('. ') or 'Untitled'}/"
        self._names = UniqueNames()
        for path in placed:
            self._names.reserve(path.removeprefix(self._folder))

    def place(self, part: Part, base64_start: str, media_type: str) -> str:
        """An image often has no name, or none that tells a viewer what it is. Its first bytes or its type do."""
        name = part.get("name") or part["type"]
        if part["type"] == "image" and not extension_of(name):
            name += "." + (file_ending(base64_start) or _image_kind(media_type))
        return self._folder + self._names.claim(safe_name(name))


def _image_kind(media_type: str) -> str:
    found = _IMAGE_TYPE.search(media_type)
    return found.groups[1].replace("jpeg", "jpg") if found else "bin"
