"""Which scripts the extension has, and their text."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
import rjsmin

from ctxport.core.manifest import ManifestEntry
from ctxport.locations import PACKAGE, TEMPLATES
from ctxport.toolchain.transpiler.linker import Linked, Program, module_key
from ctxport.toolchain.transpiler.on_demand import deferred_modules
from ctxport.toolchain.transpiler.source_maps import write_map
from ctxport.toolchain.transpiler.staging import parse_source

_ENGINE = "engine.js"
_START = "ctxport.content.main"
_VISIT = "ctxport.content.any_page.visit"


@dataclass(frozen=True)
class Script:
    path: str
    entries: Sequence[str]
    installs: Sequence[str] = ()
    styles: Sequence[Path] = ()
    site: str = ""
    follows_engine: bool = False


def _module_name(path: Path) -> str:
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


def _features(folder: Path) -> list[str]:
    """The modules under a folder that have an `install()`."""

    def installs(path: Path) -> bool:
        functions = (
            node for node in parse_source(path).body if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        )
        return any(function.name == "install" for function in functions)

    return sorted(_module_name(path) for path in folder.rglob("*.py") if installs(path))


def page_names() -> list[str]:
    return sorted(path.name.removesuffix(".html.j2") for path in (TEMPLATES / "pages").glob("*.html.j2"))


def plan_scripts(sites: dict[str, ManifestEntry]) -> Iterator[Script]:
    styles = TEMPLATES / "content"
    yield Script(_ENGINE, [_START], installs=[_START], styles=[styles / "controls.css"])
    # With the engine's modules, which the on-demand scripts count on, but without starting it.
    yield Script("any_page.js", [_VISIT, _START], installs=[_VISIT], styles=[styles / "visit.css"])
    for module, entry in sites.items():
        site = entry["manifest"]["id"]
        yield Script(f"on_demand/hooks.{site}.js", [module], site=site, follows_engine=True)
    sources = (parse_source(path) for path in (PACKAGE / "content").rglob("*.py"))
    for module in sorted({module for tree in sources for module in deferred_modules(tree)}):
        own_style = list(styles.glob(f"{module.rpartition('.')[2]}.css"))
        yield Script(f"on_demand/{module_key(module)}.js", [module], styles=own_style, follows_engine=True)
    for name, folder in [("worker", PACKAGE / "worker"), *((page, PACKAGE / "pages" / page) for page in page_names())]:
        features = _features(folder)
        yield Script(f"{name}.js", features, installs=features)


def render_scripts(scripts: Sequence[Script], shell: jinja2.Template, debug: bool) -> dict[str, str]:
    hooks = {script.entries[0]: "HOOKS" for script in scripts if script.site}
    program = Program([entry for script in scripts for entry in script.entries], debug=debug, only=hooks)
    linked: dict[str, Linked] = {}
    files = {}
    for script in scripts:
        linked[script.path] = program.link(script.entries, linked[_ENGINE].modules if script.follows_engine else ())
        code = linked[script.path].code
        # A module that came with another script is not asked for again, so its style comes with it.
        styles = [path for each in scripts for path in each.styles if each.entries[0] in linked[script.path].modules]
        text = shell.render(
            code=code,
            installs=list(map(module_key, script.installs)),
            site=script.site,
            entries=list(map(module_key, script.entries)),
            styles={path.stem: " ".join(path.read_text(encoding="utf-8").split()) for path in styles},
        )
        if debug:
            before = [None] * text.count("\n", 0, text.index(code))
            origins = [*before, *(origin for _, origin in linked[script.path].lines)]
            files[f"{script.path}.map"] = write_map(origins, linked[script.path].sources)
            text += f"//# sourceMappingURL={Path(script.path).name}.map\n"
        files[script.path] = text if debug else rjsmin.jsmin(text)
    return files
