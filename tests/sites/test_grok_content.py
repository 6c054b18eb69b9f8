import json

import pytest

URL = "https://sea.example/t"
CITED = {"id": "c", "cardType": "citation_card", "url": URL}
FOUND = {"original": "https://sea.example/gull.jpg", "title": "A gull", "link": URL}


@pytest.fixture
def chat(copy):
    def run(*answers, **options):
        messages = [one for answer in answers for one in ({"sender": "human", "message": "Go on."}, answer)]
        linked = [one | {"responseId": f"r{n}", "parentResponseId": f"r{n - 1}"} for n, one in enumerate(messages)]
        return copy({"responses": linked}, "grok", **options)

    return run


def says(message, *cards, **fields):
    return {"sender": "Assistant", "message": message, "cardAttachmentsJson": list(map(json.dumps, cards))} | fields


def tag(card, kind="x", argument="0"):
    return f'<grok:render card_id="{card}" card_type="{kind}"><argument name="a">{argument}</argument></grok:render>'


def artifact(body, title="a.py", kind="text/python"):
    return f'<xaiArtifact artifact_id="1" title="{title}" contentType="{kind}">\n{body}\n</xaiArtifact>'


@pytest.mark.parametrize(
    ("written", "code"),
    [
        (artifact("  x = '\\(1\\)'"), ("python", "  x = '\\(1\\)'\n")),
        (artifact("\nint a;", "a.cs", "text/plain"), ("cs", "int a;\n")),
        (artifact("```yaml\na: 1\n```", "a", "text/x-yaml"), ("yaml", "a: 1\n")),
        (artifact("Run:\n```\nls\n```", "a.md", "text/markdown"), ("markdown", "Run:\n```\nls\n```\n")),
    ],
)
def test_an_artifact_is_a_document(chat, written, code):
    copied = chat(says(f"So \\(y\\):\n\n{written}\n\nDone."))
    assert copied.reply.startswith("So $y$:\n\n[Document: a")
    assert copied.reply.endswith("```\n\nDone.")
    assert (copied.code, copied.warnings) == ([code], [])


def test_only_an_artifacts_last_version_is_shown_and_another_title_is_another_file(chat):
    copied = chat(says(artifact("1") + artifact("2", "b.py")), says(artifact("3")))
    assert copied.code == [("python", "2\n"), ("python", "3\n")]


def test_an_artifact_that_breaks_off_warns_and_one_in_code_is_text(chat):
    cut = chat(says(artifact("1")), says(artifact("2").removesuffix("</xaiArtifact>")))
    assert (len(cut.code), cut.warnings) == (2, ["The reply breaks off inside a.py."])
    quoted = f"```xml\n{artifact('1')}\n```"
    assert chat(says(quoted)).reply == quoted


def test_a_citation_inside_an_artifact_is_resolved(chat):
    report = says(artifact(f"High.{tag('c')} Low.", "a.md", "text/markdown"), CITED)
    assert chat(report).code == [("markdown", f"High. ([sea.example]({URL})) Low.\n")]
    assert chat(report, format="compact").code == [("markdown", "High. Low.\n")]


def test_a_found_picture_has_its_title_and_addresses(chat):
    shown, spare = ({"id": key, "cardType": "image_card", "image": FOUND} for key in "ps")
    copied = chat(says(f"Look.\n\n{tag('p')}", shown, spare))
    assert copied.reply == f"Look.\n\n![Image: A gull]({FOUND['original']})\n\nSources:\n- [A gull]({URL})"
    assert copied.warnings == []


@pytest.mark.parametrize("text", [tag("e"), ""])
def test_an_edited_picture_is_an_image_with_or_without_its_tag(chat, text):
    copied = chat(says(text, {"id": "e", "prompt": "Bluer", "image_chunk": {"imageUrl": "users/1/e.jpg"}}))
    assert (copied.reply, copied.warnings, len(copied.files)) == ("[Image: Bluer]", [], 1)


@pytest.mark.parametrize(
    "answer",
    [
        says(tag("w"), {"id": "w", "cardType": "tide_card", "forecast": {"line": "High at noon."}}),
        says("See the card.", {"id": "w", "cardType": "tide_card", "forecast": "High at noon."}),
        says(tag("lost", argument="High at noon.")),
        says("", outputChunks=[{"text": {"text": "High at noon."}}]),
    ],
)
def test_what_is_unknown_keeps_its_text_and_warns(chat, answer):
    copied = chat(answer)
    assert (copied.code, len(copied.warnings)) == ([("", "High at noon.\n")], 1)


def test_a_citation_without_its_card_does_not_break_the_sentence(chat):
    copied = chat(says(f"High{tag('lost', 'citation_card')} at noon."))
    assert (copied.reply, len(copied.warnings)) == ("High at noon.", 1)


@pytest.mark.parametrize(
    ("answer", "failed"),
    [
        (says(""), True),
        (says("Hi", partial=True), True),
        (says("Hi", streamErrors=[{"message": "Lost"}]), True),
        (says("", isControl=True), False),
        (says("", generatedImageUrls=["users/1/a.jpg"]), False),
    ],
)
def test_failed_answers(chat, answer, failed):
    copied = chat(answer)
    assert ("[This reply is unfinished]" in copied.body, bool(copied.warnings)) == (failed, failed)
