"""What is wrong with settings that could be read."""

import os
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from pydantic_settings import DotEnvSettingsSource

from bot.host.config import Config, SetupProblem
from bot.host.doctor.findings import Finding, mend, note, ok

_PREFIX = "BUBKISS_"


def examine(config: Config) -> list[Finding]:
    file = Path(".env").resolve()
    found = list(_unknown_names())
    try:
        config.own_shards()
    except SetupProblem as problem:
        found.append(mend("Settings", problem))
    if not file.is_file():
        return found or [ok("Settings", f"From the environment. There is no {file}.")]
    if sys.platform != "win32" and file.stat().st_mode & 0o004:
        found.append(note("Settings", f"Other users may be able to read {file}: chmod 600 it."))
    return found or [ok("Settings", f"From {file} and the environment.")]


def _unknown_names() -> Iterator[Finding]:
    """The bot ignores them, so a misspelt one leaves its default in force without a word."""
    known = [name.upper() for name in Config.model_fields if name != "token"]
    given = {name.upper() for name in (*os.environ, *DotEnvSettingsSource(Config).env_vars)}
    for name in sorted(given):
        if name.startswith(_PREFIX) and (rest := name.removeprefix(_PREFIX)) not in known:
            ignored = f"{name} is not a setting, and is ignored."
            if rest == "TOKEN":
                yield mend("Settings", f"{ignored} Did you mean DISCORD_TOKEN?")
            elif close := get_close_matches(rest, known, 1):
                yield mend("Settings", f"{ignored} Did you mean {_PREFIX}{close[0]}?")
            else:
                yield note("Settings", f"{ignored} .env.example lists them all.")
