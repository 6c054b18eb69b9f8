"""Real JavaScript libraries for tests: those that `package.json` in this folder names.

To add one, run here: `npm install --package-lock-only NAME`.
"""

import functools
import json
import os
import subprocess
from pathlib import Path

from ctxport.toolchain.libraries import fetch_libraries, node

HERE = Path(__file__).parent


def run_node(script, given=None):
    """What a CommonJS script prints. It can `require` the libraries, and has `given` as a variable."""
    done = subprocess.run(
        [node(), "-"],
        input=f"const given = {json.dumps(given)};\n{script}",
        env=os.environ | {"NODE_PATH": str(fetch_libraries(HERE))},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@functools.cache
def bundle(entry, server=False):
    """One script of the file `entry` and all that it imports, JSX and Svelte too, in their development builds.

    It is for a `<script>`, or with `server` for `run_node`.
    """
    return run_node((HERE / "bundle.cjs").read_text(encoding="utf-8"), {"entry": str(entry), "server": server})
