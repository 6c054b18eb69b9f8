import json
from pathlib import Path

import pytest

from library.keeping import ctxport
from transcripts.writing import header, message, read, turns, write

CONTEXT = message("context", [{"text": "<session_context>Folders</session_context>"}])
CHAT = [message("u1", "1"), message("g1", "a", model="pro"), message("u2", "2"), message("g2", "b", model="pro")]
SAID = ["U: 1", "A: a", "U: 2", "A: b"]
SUMMARY = [
    message("summary", [{"text": "<state_snapshot>So far</state_snapshot>"}]),
    message("g-thanks", [{"text": "Got it. Thanks for the additional context!"}]),
]


def copies(messages):
    return [message(each["id"] + "-copy", [{"text": each["content"]}]) for each in messages]


def restated(*messages):
    return {"$set": {"messages": [CONTEXT, *messages]}}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([message("g1", "A")], ["U: 1", "A: A", *SAID[2:]]),
        ([{"$rewindTo": "u2"}], SAID[:2]),
        ([{"$rewindTo": "unknown"}], []),
        ([{"$next_month": 1}, {"$set": {"summary": "Title"}}], SAID),
        ([restated(*CHAT[:2])], SAID[:2]),
        ([restated(message("u9", "Other"))], ["U: Other"]),
        ([restated(*CHAT[:3], message("g2", "B"))], [*SAID[:3], "A: B"]),
        ([restated(*SUMMARY)], SAID),
        ([restated(*SUMMARY, *copies(CHAT[2:]))] * 2, SAID),
        ([restated(*SUMMARY, *copies(CHAT[2:])), {"$rewindTo": "u2-copy"}, restated(*SUMMARY)], SAID[:2]),
        ([*copies(CHAT), {"$set": {"messages": copies(CHAT)}}], SAID),
        ([{"$set": {"messages": CHAT[2:]}}], SAID),
    ],
)
def test_the_log_is_replayed_and_a_compaction_drops_nothing(changes, expected):
    bundle = read([header(), restated(), *CHAT, *changes, message("u3", "3")])
    assert (turns(bundle), bundle["warnings"]) == ([*expected, "U: 3"], [])


def test_injected_text_stays_out_and_tools_come_on_request():
    response = [{"functionResponse": {"name": "ls", "response": {"output": "a.txt"}}}]
    pasted = [{"text": "Read @a"}, {"text": "\n--- Content from referenced files ---"}, {"text": "File"}]
    lines = [
        header(summary="Files"),
        message("u0", "/help"),
        message("u1", pasted),
        message(
            "g1", "", thoughts=[{"subject": "S", "description": "Hm."}], toolCalls=[{"name": "ls", "result": response}]
        ),
        message("r", response),
        message("i", "An update is out", type="info"),
        message("g2", "Read."),
        message("u2", "A command's expansion", displayContent=[{"text": "/check it"}]),
        message("u3", [{"text": "/etc/hosts is what?"}, {"text": "<hook_context>x</hook_context>"}]),
        message("g3", "Names."),
    ]
    assert turns(read(lines)) == ["U: Read @a", "A: Read.", "U: /check it", "U: /etc/hosts is what?", "A: Names."]
    assert turns(read(lines, "--tools", "--thinking"))[1] == "A: **S**\n\nHm. | tool_call | a.txt | Read."


def test_a_folder_gives_the_newer_form_and_the_project_but_no_subagent():
    chats = Path("tmp/sea/chats")
    write(chats / "three/sub.jsonl", [header(sessionId="sub", kind="subagent"), *CHAT])
    write("tmp/sea/logs.json", [[{"sessionId": "three", "messageId": 0, "type": "user", "message": "1"}]])
    Path("tmp/sea/.project_root").write_text("/home/me/sea\n")
    (chats / "session-1.json").write_text(json.dumps(header(messages=CHAT), indent=2))
    assert turns(read(Path("tmp"))) == SAID
    write(chats / "session-1.jsonl", [header(), *CHAT, {"$rewindTo": "u2"}])
    bundle = read(Path("tmp"))
    assert (turns(bundle), bundle["project"]["id"], bundle["model"]) == (SAID[:2], "/home/me/sea", "pro")


def test_a_message_of_an_unknown_kind_is_missed_aloud():
    bundle = read([header(), CHAT[0], message("x", "a", type="model", model="pro"), message("y", "b", type="oracle")])
    assert turns(bundle) == ["U: 1", "A: a | unknown"]
    assert "message from oracle" in bundle["warnings"][0]
    assert "answers may be missing" in read([header(), *(message(f"u{n}", n) for n in "123")])["warnings"][0]


def test_two_files_with_different_parts_of_one_session_are_told():
    write("chats/session-1.jsonl", [header(), *CHAT[:2]])
    write("chats/session-2.jsonl", [header(), *CHAT[2:]])
    assert "starts elsewhere" in ctxport("convert", "chats", "-o", "out").stderr
    for folder, first, second, told in [("a", 1, 2, "They are in replaced/"), ("b", 2, 1, "starts elsewhere than")]:
        ctxport("convert", f"chats/session-{first}.jsonl", "-o", folder)
        assert told in ctxport("convert", f"chats/session-{second}.jsonl", "-o", folder).stderr
