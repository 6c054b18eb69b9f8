"""Perplexity's and Qwen's manifests, without what we know of their headers and tokens."""

FACTS = {"perplexity": ["headers", "variables", "account", "account_template"], "qwen": ["headers"]}


def stripped(manifest):
    if manifest["id"] not in FACTS:
        return manifest
    auth = {"method": "cookie-session"} | {key: value for key, value in manifest["auth"].items() if key == "check"}
    return {key: value for key, value in manifest.items() if key not in FACTS[manifest["id"]]} | {"auth": auth}
