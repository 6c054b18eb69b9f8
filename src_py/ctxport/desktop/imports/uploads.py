"""The images and uploads that an export holds. ChatGPT's never has the files that its code wrote."""

from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from ctxport.core.model import Conversation, Part
from ctxport.desktop.imports import layouts
from ctxport.desktop.imports.chatgpt_library import GeneratedImages
from ctxport.desktop.imports.formats.format import IN_THE_EXPORT
from ctxport.desktop.imports.inputs import Finder, Input, Upload
from ctxport.desktop.imports.problems import Problem

_MEDIA = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".heic", ".wav", ".mp4")


class Uploads:
    """A chat's files may lie in a later zip, so the first chat with one has all the paths searched."""

    def __init__(self, paths: list[Path], output: Path, images: GeneratedImages, kept: ExitStack) -> None:
        self._finder = Finder(output, lambda size: None, kept)
        self._paths = [path for path in paths if path.is_file() or path.is_dir()]  # a pipe can be read only once
        self._images = images
        self._unused: dict[str, None] = {}
        self._is_searched = False
        self.problems: list[Problem] = []

    def pass_by(self, upload: Upload) -> None:
        if not self._is_searched:
            self._unused[upload.file.name] = None

    def unused(self) -> list[str]:
        return list(self._unused)

    def id_of(self, conversation: Conversation, part: Part) -> str:
        """`""` for a file of a kind that no export holds, such as a plot from 2023, whose id is a bare UUID."""
        if part["file"]["route"] == IN_THE_EXPORT:
            return part["file"]["variables"].get(IN_THE_EXPORT, "")
        file_id = part["file"]["variables"].get("file_id", "")
        return file_id if conversation["source"] == "chatgpt" and file_id.startswith("file") else ""

    def find(self, file_id: str) -> Input | None:
        generation = self._images.generations.get(file_id, file_id)
        file = self._by_id.get(file_id.lower()) or self._by_id.get(generation.lower())
        if file:
            self._unused.pop(file.name, None)
        return file

    def should_have(self, part: Part) -> bool:
        """A saved reply comes with no files, and older exports with images only."""
        return (
            bool(self._by_id)
            if part["type"] == "image" or part["file"]["route"] == IN_THE_EXPORT
            else self._has_documents
        )

    @cached_property
    def _has_documents(self) -> bool:
        return any(not file.name.lower().endswith(_MEDIA) for file in self._by_id.values())

    @cached_property
    def _by_id(self) -> dict[str, Input]:
        self._is_searched = True
        self._unused.clear()
        files: dict[str, Input] = {}
        for finding in self._finder.find(self._paths):
            if isinstance(finding, Problem):
                self.problems.append(finding)
            elif isinstance(finding, Upload):
                self._unused[finding.file.name] = None
                files.setdefault(layouts.upload_id(finding.file.name), finding.file)
        return files
