"""The files that a new adapter starts from."""

import json
from datetime import UTC, datetime
from pathlib import Path

from ctxport import locations
from ctxport.desktop.tool_adapters.store import AdapterError, Meta, checked_host, checked_id, is_host


def create_adapter(parent: Path, adapter_id: str, hosts: list[str]) -> Path:
    folder = parent / checked_id(adapter_id)
    if not hosts and not is_host(adapter_id):
        raise AdapterError(f"{adapter_id} is not a host name, so say which sites it is for: --match example.com")
    match = [checked_host(host) for host in hosts or [adapter_id]]
    if folder.exists():
        raise AdapterError(f"{folder} already exists.")
    meta = Meta(id=adapter_id, name=adapter_id, match=match, version=datetime.now(UTC).replace(microsecond=0))
    script = (locations.TEMPLATES / "adapters" / "starter.js").read_text(encoding="utf-8")
    script = script.replace('["example.com"]', json.dumps(match)).replace('"example"', json.dumps(adapter_id))
    folder.mkdir(parents=True)
    (folder / "index.js").write_text(script, encoding="utf-8", newline="\n")
    (folder / "meta.json").write_text(meta.model_dump_json(indent=2) + "\n", encoding="utf-8", newline="\n")
    return folder
