"""An installed pack gives way only to a later built-in version, so a manifest cannot change without one.

A new site is stated here once it is released.
"""

import hashlib
import json

from every_site.engine import ENTRIES

STATED = {
    "aistudio": "1.0.0 228b5801",
    "chatgpt": "1.1.0 479b758b",
    "claude": "1.2.0 f0bfca8a",
    "copilot": "1.0.0 ac4b4333",
    "deepseek": "1.0.0 8485dab8",
    "doubao": "1.0.0 44b1c265",
    "gemini": "1.1.0 2814f546",
    "github": "1.0.0 a43aa2fc",
    "grok": "1.1.0 b9b341d7",
    "huggingchat": "1.1.0 e2db2861",
    "kimi": "1.1.0 54d7cbf3",
    "librechat": "1.0.0 390e8dc2",
    "meta-ai": "1.0.0 f4469bac",
    "mistral": "1.1.0 67d76137",
    "notebooklm": "1.1.0 84dde67c",
    "open-webui": "1.3.0 78bf46f0",
    "perplexity": "1.2.0 da0afd82",
    "poe": "1.0.0 75b20cce",
    "qwen": "1.2.0 155e6e51",
    "yuanbao": "1.1.0 544e8791",
    "zai": "1.0.0 4a010966",
}


def digest(manifest):
    facts = {key: value for key, value in manifest.items() if key not in ("meta", "version")}
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:8]


def test_a_changed_manifest_has_a_new_version():
    found = {site: f"{ENTRIES[site]['manifest']['version']} {digest(ENTRIES[site]['manifest'])}" for site in STATED}
    assert found == STATED, "Raise the `version` of each site that changed, and then state its version and digest here."
