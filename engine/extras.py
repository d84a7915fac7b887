"""How to add an optional part, which depends on how this copy of Bubkiss was installed."""

import sys
from importlib.util import find_spec
from pathlib import Path

_SIGNS = {"postgres": "asyncpg", "demo": "simcord", "web": "linkify_it"}  # A module of each.


def how_to_add(extra: str) -> str:
    """uv and pipx make the environment afresh, so they are told of the extras that it has too."""
    home = Path(sys.prefix)
    extras = ",".join(name for name, sign in _SIGNS.items() if name == extra or find_spec(sign))
    if (home / "uv-receipt.toml").exists():
        command = f'uv tool install --reinstall -c constraints.txt ".[{extras}]"'
    elif (home / "pipx_metadata.json").exists():
        command = f'pipx install --force ".[{extras}]"'
    else:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        command = f'{python} -m pip install ".[{extra}]" -c constraints.txt'
    return f"Run `{command}` in the Bubkiss folder"
