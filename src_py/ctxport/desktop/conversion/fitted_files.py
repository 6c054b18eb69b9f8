"""The files of `--max-tokens`. They have a folder and names of their own, so none meets a whole chat's file."""

from pathlib import Path

from ctxport.bundle.file_names import DEFAULT_PATTERN, UniqueNames, own_name
from ctxport.bundle.options import Options
from ctxport.core.model import Conversation
from ctxport.desktop.budget import Budget
from ctxport.desktop.conversion.attaching import replacing
from ctxport.desktop.coroutines import result_of
from ctxport.desktop.terminal import encodable


class FittedFiles:
    """Each run writes them anew: the whole chats are what is kept."""

    def __init__(self, output: Path, budget: Budget, now_iso: str) -> None:
        self.path = output / f"fitted-{budget.tokens}"
        self.names: dict[str, str] = {}
        """By the chat's key."""
        self.has_warnings: dict[str, bool] = {}
        self._budget = budget
        self._now = now_iso
        self._unique = UniqueNames()

    def save(self, key: str, conversation: Conversation, options: Options) -> None:
        """Each call for one key brings a better copy than the last."""
        bundle = self._budget.render(conversation, options, self._now)
        wanted = result_of(own_name(DEFAULT_PATTERN, conversation, "fitted." + self._budget.renderer["extension"]))
        name = self.names.get(key) or self._unique.claim(wanted)
        self.path.mkdir(parents=True, exist_ok=True)
        with replacing(self.path / name) as unfinished:
            unfinished.write_bytes(encodable(bundle["text"]).encode())
        self.names[key] = name
        self.has_warnings[key] = bool(bundle["warnings"])
