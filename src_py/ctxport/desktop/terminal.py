"""How the commands speak: results on stdout, warnings and failures on stderr, and no tracebacks for bad input."""

import contextlib
import errno
import re
import sys
from collections.abc import Iterator
from typing import NoReturn

import typer

from ctxport.desktop.refusal import RefusalError
from ctxport.toolchain.problems import BuildError

# A hub or an adapter chooses some of the text, and must not get to move the cursor over the list of hosts.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def say(text: str, err: bool = False) -> None:
    typer.echo(_CONTROLS.sub("?", text), err=err)


def print_text(text: str) -> None:
    # Bytes, so that Windows neither changes line ends nor falls back to a legacy code page.
    sys.stdout.buffer.write(encodable(text).encode())
    sys.stdout.buffer.flush()


def encodable(text: str) -> str:
    """JavaScript can cut an emoji in half, which UTF-8 cannot hold. Two halves are joined, and one becomes U+FFFD."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" + "s" * (count != 1)


def warn(text: str) -> None:
    say(f"Warning: {text}", err=True)


def fail(text: str) -> NoReturn:
    say(f"Error: {text}", err=True)
    raise typer.Exit(1)


@contextlib.contextmanager
def reporting_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # whoever read the output has had enough, and typer leaves quietly
    except OSError as error:
        place = error.filename2 or error.filename
        advice = " Make room, and run this again." if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
        fail(f"{f'{place}: ' if place else ''}{error.strerror}.{advice}" if error.strerror else str(error))
    except MemoryError:
        fail("There is not enough free memory. Close other programs, and run this again.")
    except (RefusalError, BuildError) as error:
        fail(str(error))
