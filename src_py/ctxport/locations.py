"""Where CtxPort's own files are, in a checkout and in an installed wheel."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent
CHECKOUT = None if (PACKAGE / "data").is_dir() else PACKAGE.parent.parent
_SHIPPED = CHECKOUT or PACKAGE / "data"
TEMPLATES = _SHIPPED / "extension_template"
HUB = _SHIPPED / "hub"


def data_folder() -> Path:
    """The user's data, which outlives a rebuild or an upgrade."""
    chosen = os.environ.get("CTXPORT_HOME")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("ctxport", appauthor=False)


def own_sites() -> Path:
    """The modules of sites that the user has written, which the build includes."""
    return data_folder() / "sites"


def extension_folder() -> Path:
    """The unpacked extension that the user loads."""
    if chosen := os.environ.get("CTXPORT_EXTENSION"):
        return Path(chosen).expanduser().resolve()
    return CHECKOUT / "dist" / "chrome" if CHECKOUT else data_folder() / "chrome"
