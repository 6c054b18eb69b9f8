"""`ctxport site`, for those who write site manifests."""

import keyword
import re
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from ctxport import locations

site = typer.Typer(help="Add a site to a checkout of CtxPort.", no_args_is_help=True)


def _fail(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)


def _checkout() -> Path:
    return locations.CHECKOUT or _fail("Sites are part of CtxPort's source. Run this from a checkout of it.")


@site.command()
def new(
    site_id: Annotated[str, typer.Argument(metavar="ID", help="Such as my-site.")],
    host: Annotated[str, typer.Option(help="The site's host name.", show_default="ID.example")] = "",
) -> None:
    """Write a site's module, and a fixture that it passes."""
    from ctxport.toolchain.extension import templates

    module = site_id.replace("-", "_")
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", site_id) or keyword.iskeyword(module):
        _fail(f"{site_id!r} cannot name a site. Start with a letter, and use lower case, digits and hyphens: my-site.")
    host = host.lower() or f"{site_id}.example"
    if not re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)+", host):
        _fail(f"{host!r} is not a host name. Leave out the scheme and the path: chat.example.com.")
    checkout = _checkout()
    source = Path("src_py", "ctxport", "sites", f"{module}.py")
    files = {"site": source, "fixture": Path("tests", "manifests", "fixtures", source.name)}
    for path in [*files.values(), source.with_suffix("") / "__init__.py"]:
        if (checkout / path).exists():
            _fail(f"{path} already exists. Choose another id, or edit that file.")
    for template, path in files.items():
        text = templates().get_template(f"new_site/{template}.py.j2")
        (checkout / path).parent.mkdir(parents=True, exist_ok=True)
        _write(checkout / path, text.render(id=site_id, host=host, name=site_id.replace("-", " ").title()))
        typer.echo(f"Wrote {path}")
    typer.echo(f"Next: follow docs/adding-a-site.md, and check with `pytest tests/manifests -k {module}`.")


@site.command()
def docs() -> None:
    """Bring the README's site table and the manifest reference up to date."""
    from ctxport.toolchain.problems import BuildError
    from ctxport.toolchain.reference import stale_pages

    checkout = _checkout()
    try:
        stale = stale_pages(checkout)
    except BuildError as error:
        _fail(str(error))
    for page, text in stale.items():
        _write(page, text)
    typer.echo("\n".join(f"Wrote {page.relative_to(checkout)}" for page in stale) or "The docs are up to date.")


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")


def register(app: typer.Typer) -> None:
    app.add_typer(site, name="site")
