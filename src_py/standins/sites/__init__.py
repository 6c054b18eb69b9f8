"""One module or folder per site. Each `StandIn` subclass in them is found by `discover`."""

import importlib
import inspect
import pkgutil

from standins.standin import StandIn


def discover() -> list[StandIn]:
    """A fresh instance of every stand-in."""
    modules = [importlib.import_module(found.name) for found in pkgutil.iter_modules(__path__, f"{__name__}.")]
    return [
        member()
        for module in modules
        for _, member in inspect.getmembers(module, inspect.isclass)
        if issubclass(member, StandIn) and member.__module__ == module.__name__ and not inspect.isabstract(member)
    ]
