"""The ZIP for the Chrome Web Store, and for people who have no Python."""

import json
import zipfile
from pathlib import Path

from ctxport.locations import TEMPLATES
from ctxport.toolchain.libraries import fetch_libraries


def licences(own: Path) -> str:
    """`own` is CtxPort's licence file. `notices.txt` has the others that npm brings no file for."""
    fetched = fetch_libraries(TEMPLATES / "libraries")
    files = [*fetched.glob("*/LICENSE*"), *fetched.glob("@*/*/LICENSE*")]
    libraries = sorted((file.parent.relative_to(fetched).as_posix(), file) for file in files)
    sections = [f"== {name} ==\n\n{file.read_text(encoding='utf-8')}" for name, file in [("CtxPort", own), *libraries]]
    return "\n".join([*sections, (TEMPLATES / "libraries" / "notices.txt").read_text(encoding="utf-8")])


def write_package(build: Path, licence_text: str, destination: Path) -> None:
    files = {path.relative_to(build).as_posix(): path.read_bytes() for path in build.rglob("*") if path.is_file()}
    manifest = json.loads(files["manifest.json"])
    del manifest["key"]  # the store refuses one, and gives the extension an id itself
    files["manifest.json"] = json.dumps(manifest, indent=2).encode()
    files["LICENSES.txt"] = licence_text.encode()
    destination.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(destination, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)  # dated 1980, so that the same source gives the same bytes
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # a plain Unix file, on any system
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
