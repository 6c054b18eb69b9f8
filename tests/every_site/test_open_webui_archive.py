"""Open WebUI keeps archived chats in a list of their own."""

import pytest

from every_site.engine import Tab


@pytest.mark.parametrize("pages_archive", [True, False])
@pytest.mark.parametrize("count", [0, 3, 25])
def test_archived_chats_are_listed(sites, pages_archive, count):
    site = sites["open-webui"]
    site.pages_archive = pages_archive
    chats = [site.add_chat(f"Chat {number}", archived=number < count) for number in range(count + 12)]
    assert sorted(row["id"] for row in Tab(site).rows()) == sorted(chats)
