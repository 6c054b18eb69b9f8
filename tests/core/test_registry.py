import asyncio
from types import SimpleNamespace

import pytest

from core.example import MANIFEST, URL, manifest, reply, texts
from ctxport.core import registry
from ctxport.core.errors import CtxPortError
from engine_host import EngineHost

PAGE = {"type": "ext", "url": URL}


@pytest.fixture(autouse=True)
def empty_registry():
    yield
    registry.clear_adapters()


def test_a_registered_manifest_is_found_and_listed():
    (adapter,) = registry.register_manifest_adapters([{"manifest": MANIFEST}])
    assert registry.find_adapter_by_host_url("https://CHAT.example/") is registry.get_adapter("example-ext") is adapter
    assert registry.find_adapter_by_host_url("https://other.example/") is None
    assert registry.get_registered_manifests() == [{"manifest": MANIFEST, "hooks": {}}]
    assert registry.get_list_item_configs() == [
        {
            "adapter_id": "example-ext",
            "provider": "example",
            "list_item": MANIFEST["injection"]["list_item"],
            "conversation_url_template": None,
        }
    ]
    pages = [PAGE, PAGE | {"type": "html"}, PAGE | {"url": "https://chat.example/"}]
    assert [adapter.can_handle(page) for page in pages] == [True, False, False]


@pytest.mark.parametrize(("second", "fault"), [(MANIFEST, "already"), (manifest(id="b", colour=1), "colour")])
def test_a_bad_manifest_is_not_registered(second, fault):
    registry.register_manifest_adapter({"manifest": MANIFEST})
    with pytest.raises(CtxPortError, match=fault):
        registry.register_manifest_adapter({"manifest": second})
    assert len(registry.get_registered_manifests()) == 1


def test_an_adapter_that_throws_does_not_hide_the_next():
    registry.register_adapter(SimpleNamespace(can_handle=lambda page: 1 / 0, parse=None))
    registry.register_manifest_adapter({"manifest": MANIFEST}, EngineHost(lambda _: reply("Hi")))
    assert texts(asyncio.run(registry.parse_with_adapters(PAGE))) == ["Hi"]


def test_any_object_can_be_an_adapter():
    async def parse(page):
        return page["url"]

    with pytest.raises(CtxPortError) as refusal:
        asyncio.run(registry.parse_with_adapters(PAGE))
    assert refusal.value.code == "E-PARSE-001"
    registry.register_adapter(SimpleNamespace(can_handle=lambda page: True, parse=parse))
    assert asyncio.run(registry.parse_with_adapters(PAGE)) == URL


def test_site_config():
    config = registry.manifest_to_site_config(MANIFEST)
    assert config.pop("get_conversation_id")(URL) == "abc"
    named = {"id": "example", "provider": "example", "name": "Example", "theme": MANIFEST["theme"]}
    assert config == named | MANIFEST["urls"]
    assert registry.manifest_to_site_config(MANIFEST, str.upper)["get_conversation_id"]("a") == "A"
