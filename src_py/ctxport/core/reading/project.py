"""The project that a chat is in, from its reply or its row in a list."""

from typing import Any

from ctxport.core.manifest import ProjectPaths
from ctxport.core.manifest.conditions import first_capture
from ctxport.core.manifest.paths import text_at
from ctxport.core.model import Project


def project_in(data: Any, paths: ProjectPaths | None) -> Project | None:
    if paths is None:
        return None
    found = text_at(data, paths["id_path"])
    project_id = first_capture([paths["id_pattern"]], found) if "id_pattern" in paths else found
    return {"id": project_id, "name": text_at(data, paths.get("name_path"))} if project_id else None
