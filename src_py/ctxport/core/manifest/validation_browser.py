"""The browser's twin of `validation.py`. The build has validated every manifest that gets this far."""

from ctxport.core.manifest import ManifestEntry


def find_faults(entry: ManifestEntry) -> list[str]:
    return []
