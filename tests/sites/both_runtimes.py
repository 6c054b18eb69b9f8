"""Calls portable code on CPython and in Chromium, and insists on one answer."""

import asyncio
import functools
import json

import pytest
import yaml
from hypothesis import HealthCheck, settings
from markdown_it import MarkdownIt

from parity import InChromium
from sites.copying import call_all

COMMONMARK = MarkdownIt("commonmark")


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


@functools.cache
def _chromium(driver):
    return InChromium(driver, "sites.copying")


@pytest.fixture
def both(shared_user):
    """Answers from CPython at once. Chromium repeats all of a test's calls when it ends, in one round trip."""
    calls, answers = [], []

    def call(name, *arguments):
        calls.append(json.loads(json.dumps([name, arguments])))
        answers.append(runner.run(call_all([json.loads(json.dumps([name, arguments]))]))[0])
        return answers[-1]

    with asyncio.Runner() as runner:
        yield call
    in_chromium = _chromium(shared_user.driver).call("sites.copying", "call_all", calls)
    for made, theirs, ours in zip(calls, in_chromium, json.loads(json.dumps(answers)), strict=True):
        assert theirs == ours, made


@pytest.fixture
def copy(both):
    def run(reply, site=None, **options):
        site = site or ("claude" if "chat_messages" in reply else "chatgpt")
        return Copied(both("copy_reply", site, reply, options))

    return run


class Copied:
    """A bundle, as a YAML parser and a CommonMark parser read it."""

    def __init__(self, bundle):
        self.bundle = bundle
        self.error = bundle.get("error")
        if self.error:
            return
        self.text, self.warnings = bundle["text"], bundle["warnings"]
        self.front, self.body = None, self.text
        if self.text.startswith("---\n"):
            front, self.body = self.text[4:].split("\n---\n\n", 1)
            self.front = yaml.safe_load(front)
        tokens = COMMONMARK.parse(self.body)
        self.headings = [
            "".join(child.content for child in tokens[index + 1].children)
            for index, token in enumerate(tokens)
            if token.type == "heading_open" and token.level == 0
        ]
        self.code = [(token.info, token.content) for token in tokens if token.type == "fence"]
        inline = [child for token in tokens for child in token.children or []]
        self.links = [child.attrs["href"] for child in inline if child.type == "link_open"]
        self.images = [child.attrs["src"] for child in inline if child.type == "image"]
        self.files = [part["file"] for turn in bundle.get("turns", []) for part in turn["parts"] if "file" in part]

    @property
    def reply(self):
        return self.body.rpartition("## Assistant\n\n")[2].removesuffix("\n")
