"""History needs no code per site."""

from ctxport.toolchain.sites import load_site_modules
from mcp_server.rig import succeeded


def test_one_search_covers_every_site_and_each_result_can_be_read(agent, browser, sites):
    manifests = [entry["manifest"] for entry in load_site_modules().values()]
    searchable = [sites[m["id"]] for m in manifests if m["urls"]["host_permissions"] and m.get("lists")]
    assert len(searchable) > 2
    for site in searchable:
        site.add_chat(f"Jitter on {site.id}", ["Why add jitter?", f"So says {site.id}."])
        site.add_chat("Soup")
    browser.sign_in(*searchable)
    browser.open_sites(*searchable)

    found = agent.data("search_conversations", query="Jitter")

    assert [report["error"] for report in found["sites"] if "error" in report] == []
    assert sorted(row["title"] for row in found["results"]) == sorted(f"Jitter on {site.id}" for site in searchable)
    for row in found["results"]:
        row["read"] = agent.begin("read_conversation", url=row["url"])
        row["list"] = agent.begin("list_conversations", site=row["site"])
    for row in found["results"]:
        assert f"So says {row['site']}." in succeeded(row["read"])[0].text
        assert row["url"] in succeeded(row["list"])[0].text
