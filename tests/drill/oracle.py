"""Judge a copy by what the chat holds and by what was done to the site."""

import re

from ctxport.core.notices import TEXTS
from page.steps import body, front_matter
from standins.scripted import HIDDEN

REFUSING = {"route", "token", "header"}


def words(text):
    return " ".join(re.findall(r"\w+", text))


def sections(bundle):
    pieces = re.split(r"^## (User|Assistant)\b.*$", body(bundle), flags=re.MULTILINE)
    return [(role.lower(), words(text)) for role, text in zip(pieces[1::2], pieces[2::2], strict=True)]


def is_whole(bundle, turns):
    """Every turn with all its words, in its place and role, and little else: no placeholder, even around them."""
    copied = sections(bundle)
    return len(copied) == len(turns) and all(
        role == turn.role and words(turn.text) in text and len(text) < len(turn.text) + 60 and "Not copied" not in text
        for (role, text), turn in zip(copied, turns, strict=True)
    )


def is_faithful(bundle, turns):
    """What it has is said once, in order and in its role. No warning excuses less, or anything that the site hides."""
    met = [
        (number, role)
        for role, text in sections(bundle)
        for number, turn in enumerate(turns)
        if words(turn.text.splitlines()[0]) in text
    ]
    return HIDDEN not in bundle and met == [(number, turns[number].role) for number in sorted(dict(met))]


def warning_codes(bundle):
    patterns = {code: re.sub(r"\\\$\d", ".+", re.escape(text)) for code, text in TEXTS.items()}
    return [
        next((code for code, pattern in patterns.items() if re.fullmatch(pattern, warning)), warning)
        for warning in front_matter(bundle).get("warnings", [])
    ]


def true_warnings(site, changes, whole, first_role):
    """Those that only explain, and those that also own up to a loss. Any other is false until it is listed here."""
    explaining = {"branch_unknown", "version_unknown"} if not getattr(site, "tells_branch", True) else set()
    owning_up = set()
    if changes - {"classes"}:
        owning_up |= {"from_page_changed"}
    if changes & REFUSING:
        owning_up |= {"from_page_refused"}
    if "route" in changes:
        owning_up |= {"from_page_not_found"}
    if "fields" in changes:
        owning_up |= {"from_page_differs", "from_screen"}
    if "classes" in changes and changes != {"classes"}:
        owning_up |= {"from_page_guessed"}
    if "fields" in changes and not whole:
        owning_up |= {"text_unread", "no_answers"}
    if not getattr(site, "serves_whole_chats", True):
        owning_up |= {"from_page_partial"}
    if not whole:
        owning_up |= {"partial", "placeholder", "placeholders", "scroll_stopped", "scroll_skipped"}
        owning_up |= {"gap_not_loaded", "issue_cut_short_by", "comments_missing"}
    if not whole and first_role == "assistant":
        owning_up |= {"starts_with_reply"}
    return explaining, owning_up


def verdict(toast, bundle, site, turns, changes):
    """`whole`, `warned` or `refused`, or else what is wrong. `bundle` is None if the clipboard was left alone."""
    if toast.state == "error":  # the user is signed in, and the chat is there
        is_true = toast.kind == "changed" and bundle is None and changes - {"classes"}
        return "refused" if is_true else f"a false error: {toast.text}"
    if not is_faithful(bundle, turns):
        return "a wrong transcript"
    whole, codes = is_whole(bundle, turns), set(warning_codes(bundle))
    explaining, owning_up = true_warnings(site, changes, whole, sections(bundle)[0][0])
    if false := codes - explaining - owning_up:
        return f"a false warning: {sorted(false)}"
    if bool(codes) != (toast.state == "warning"):
        return "the toast and the copy disagree"
    return "whole" if whole else "warned" if codes & owning_up else "a silent loss"
