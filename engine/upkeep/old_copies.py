"""Deletes the copies that the bot has made once they are old, so that erased names go too."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from engine import database
from engine.words.durations import DAY

log = logging.getLogger(__name__)

COPY_DAYS = 30
LEFT_BEHIND = "left_behind"
"""The key in `meta` that lists, as JSON, the copies of databases that the casino was moved from."""


def expire(files: Iterable[Path], now: int) -> None:
    for file in files:
        with suppress(FileNotFoundError):  # It was deleted by hand, or is on another machine.
            is_old = file.stat().st_mtime < now - COPY_DAYS * DAY
            if is_old and not Path(f"{file}.lock").exists():  # Otherwise a bot has been run on it.
                database.remove_backup(file)
                log.info("Deleted %s, which was over %d days old", file, COPY_DAYS)
