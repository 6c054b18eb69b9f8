"""Manifests without what we know of their sites' headers and tokens."""

import json
import shutil

FACTS = {"perplexity": ["headers", "variables", "account", "account_template"], "qwen": ["headers"], "open-webui": []}


def stripped(manifest):
    if manifest["id"] not in FACTS:
        return manifest
    auth = {"method": "cookie-session"} | {key: value for key, value in manifest["auth"].items() if key == "check"}
    return {key: value for key, value in manifest.items() if key not in FACTS[manifest["id"]]} | {"auth": auth}


def stripped_build(extension, folder):
    shutil.copytree(extension, folder)
    manifests = json.loads((folder / "sites.json").read_text(encoding="utf-8"))
    (folder / "sites.json").write_text(json.dumps([*map(stripped, manifests)]), encoding="utf-8")
    return folder
