"""The hub's two adapters. Every reply of the site is late, so reading what lingers on the page gives a wrong answer."""

import json
import zipfile

import pytest

from standins import faults
from standins.mail.mailbox import Mail
from standins.mail.netease import SID

FILES = {"报告: final.txt": "first file", "2026.csv": "a,b"}
LONG = "Totals <b>rose</b>. " * 400 + "End."


class Inbox:
    def __init__(self, lab, site, layout, ids):
        self.lab, self.site, self.ids = lab, site, ids
        site.layout = layout
        site.mails = [
            Mail(ids[0], "Q1 报告 & more", "Ann", "ann@example.com", [LONG], unread=True, files=FILES),
            Mail(ids[1], "Lunch", "Bo", "bo@example.com", ["Noon?"]),
            Mail(ids[2], "Lunch", "Cy", "cy@example.com", ["50% off a+b/c"], in_inbox=False),
        ]
        site.inject("/sync/|/js6/s|readhtml", faults.delay(0.06))
        lab.user.open(site.origin + site.home)

    def __call__(self, tool, **args):
        result = self.lab.call(self.site.hosts[0], tool, args)
        assert SID not in json.dumps(result)
        return result

    def refusal(self, tool, **args):
        return json.loads(self.lab.failure(self.site.hosts[0], tool, args)[1])

    def saved(self, pattern):
        return self.lab.user.wait(lambda: next(self.lab.downloads.glob(pattern), None), f"the download {pattern}")


def gmail_inbox(lab, tool_server, layout):
    return Inbox(lab, tool_server.sites["gmail"], layout, ["18f0a1b2c3d4e5f6", "18f0a1b2c3d4e5f7", "18f0a1b2c3d4e5f8"])


def netease_inbox(lab, tool_server, layout):
    return Inbox(lab, tool_server.sites["netease"], layout, ["107:1S2max+A", "107:1S2max+B", "108:xtbB9"])


@pytest.mark.parametrize(
    ("open_inbox", "layout"),
    [(gmail_inbox, "default"), (gmail_inbox, "split"), (netease_inbox, "default"), (netease_inbox, "alternate")],
)
def test_list_search_open_and_download(lab, tool_server, open_inbox, layout):
    inbox = open_inbox(lab, tool_server, layout)
    report, lunch, archived = inbox.ids

    listed = inbox("list_emails")["emails"]
    assert [(mail["id"], mail["subject"], mail["isUnread"], mail["hasAttachment"]) for mail in listed] == [
        (report, "Q1 报告 & more", True, True),
        (lunch, "Lunch", False, False),
    ]
    assert listed[0]["sender"].startswith("Ann")
    assert "2026" in listed[0]["date"]
    assert listed[1].get("snippet", listed[1].get("summary")) == "Noon?"
    assert [mail["id"] for mail in inbox("get_unread_emails")["emails"]] == [report]
    assert "open_email first" in inbox.refusal("download_attachment", attachmentName="all")["error"]

    assert [mail["id"] for mail in inbox("search_emails", keyword="50% off a+b/c")["emails"]] == [archived]
    assert inbox("open_email", emailId=archived)["detail"]["body"] == "50% off a+b/c"
    assert inbox("open_email", emailId=lunch)["detail"]["body"] == "Noon?"  # the same subject, and not in this list

    assert inbox("navigate_to_inbox") == {"status": "success", "count": 2}
    assert inbox("get_current_page_info")["pageType"] == "inbox"
    detail = inbox("open_email", emailId=report)["detail"]
    assert (detail["subject"], detail["body"]) == ("Q1 报告 & more", LONG)
    assert detail["from"].replace(" ", "") == "Ann<ann@example.com>"
    assert detail["to"] in ("me <me@example.com>", "我<me@163.com>")
    assert detail["date"] == listed[0]["date"]
    assert [(file["name"], file["size"].replace(" ", "")) for file in detail["attachments"]] == [
        ("报告: final.txt", "10B"),
        ("2026.csv", "3B"),
    ]
    assert inbox("get_current_page_info")["pageType"] == "email_detail"

    assert inbox.refusal("download_attachment", attachmentName="2026")["availableAttachments"] == list(FILES)
    assert inbox("download_attachment", attachmentName="报告: final.txt")["status"] == "downloading"
    assert inbox.saved("报告*final.txt").read_text(encoding="utf-8") == "first file"
    assert inbox.site.requests("delete") == []


def test_gmail_reads_a_whole_thread_and_saves_every_file(lab, tool_server):
    inbox = gmail_inbox(lab, tool_server, "default")
    inbox.site.mails[0].bodies = ["one", "two", "three", "four"]
    opened = inbox("open_email", emailId=inbox.ids[0])
    assert [message["body"] for message in [opened["detail"], *opened["detail"]["replies"]]] == inbox.site.mails[
        0
    ].bodies
    assert "warning" not in opened
    lab.user.cdp("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(lab.downloads))  # Chrome would ask
    assert inbox("download_attachment", attachmentName="all")["files"] == list(FILES)
    assert [inbox.saved(name).read_text(encoding="utf-8") for name in ["*.txt", "*.csv"]] == list(FILES.values())
    assert lab.user.driver.current_url.startswith("https://mail.google.com/mail/u/1/#")


def test_163_saves_several_files_as_the_sites_archive(lab, tool_server):
    inbox = netease_inbox(lab, tool_server, "default")
    assert "List or search first" in inbox.refusal("open_email", emailId=inbox.ids[0])["error"]
    assert inbox("list_emails", limit=1)["count"] == 1
    inbox("open_email", emailId=inbox.ids[0])
    inbox("download_attachment", attachmentName="all")
    with zipfile.ZipFile(inbox.saved("*.zip")) as archive:
        assert archive.namelist() == list(FILES)


@pytest.mark.parametrize("open_inbox", [gmail_inbox, netease_inbox])
def test_an_empty_search_is_not_the_list_before_it(lab, tool_server, open_inbox):
    inbox = open_inbox(lab, tool_server, "default")
    inbox("list_emails")
    assert inbox("search_emails", keyword="no such words")["emails"] == []
    assert inbox("search_emails", keyword="lunch")["count"] == 2
    assert inbox("search_emails", keyword="lunch")["count"] == 2
