"""Judge a copy by what the chat holds and by what was done to the site."""

import re

from ctxport.core.notices import TEXTS
from page.steps import body, front_matter
from standins.scripted import HIDDEN

REFUSING = {"route", "token", "header"}


def words(text):
    return " ".join(re.findall(r"\w+", text))


def is_whole(bundle, turns):
    """Every turn with all its words, in its place and role, and nothing that the site hides."""
    pieces = re.split(r"^## (User|Assistant)\b.*$", body(bundle), flags=re.MULTILINE)
    copied = list(zip(pieces[1::2], pieces[2::2], strict=True))
    return (
        len(copied) == len(turns)
        and HIDDEN not in bundle
        and all(
            role.lower() == turn.role and words(turn.text) in words(text) and len(words(text)) < len(turn.text) + 60
            for (role, text), turn in zip(copied, turns, strict=True)
        )
    )


def warning_codes(bundle):
    patterns = {code: re.sub(r"\\\$\d", ".+", re.escape(text)) for code, text in TEXTS.items()}
    return [
        next((code for code, pattern in patterns.items() if re.fullmatch(pattern, warning)), warning)
        for warning in front_matter(bundle).get("warnings", [])
    ]


def true_warnings(site, changes, whole):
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
    if not getattr(site, "serves_whole_chats", True):
        owning_up |= {"from_page_partial"}
    if not whole:
        owning_up |= {"partial", "placeholder", "placeholders", "scroll_stopped", "scroll_skipped"}
    return explaining, owning_up


def verdict(toast, bundle, site, turns, changes):
    """`whole`, `warned` or `refused`, or else what is wrong. `bundle` is None if the clipboard was left alone."""
    if toast.state == "error":  # the user is signed in, and the chat is there
        is_true = toast.kind == "changed" and bundle is None and changes - {"classes"}
        return "refused" if is_true else f"a false error: {toast.text}"
    whole, codes = is_whole(bundle, turns), set(warning_codes(bundle))
    explaining, owning_up = true_warnings(site, changes, whole)
    if false := codes - explaining - owning_up:
        return f"a false warning: {sorted(false)}"
    if bool(codes) != (toast.state == "warning"):
        return "the toast and the copy disagree"
    return "whole" if whole else "warned" if codes & owning_up else "a silent loss"
