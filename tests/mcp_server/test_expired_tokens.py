"""A client's call finds a dead token in its background tab."""

import pytest


@pytest.mark.parametrize("site_id", ["qwen", "kimi"])
def test_the_app_renews_the_token_for_a_call(agent, browser, sites, site_id):
    site = sites[site_id]
    url = site.url_of(site.add_chat("Tides"))
    site.token_life = -60
    browser.user.open(url)
    browser.user.open("about:blank")
    site.token_life = 900
    browser.open_sites(site)
    assert url in str(agent.data("list_conversations", site=site_id))
    assert "Answer about Tides" in agent.page(url)[0]
    assert site.opened.count(site.origin + "/") == 1
