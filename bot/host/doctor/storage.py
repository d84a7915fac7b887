"""The database's format, its room, its backups and its shards."""

import os
import shutil
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from bot.host.config import Config
from bot.host.doctor.findings import Finding, mend, note, ok
from engine import database
from engine.database import Address, Location, Survey
from engine.upkeep import daily_backups
from engine.words.durations import DAY

SPARE_BYTES = 100 * 10**6  # For the write-ahead log, and a few days of rounds.


def examine(config: Config, survey: Survey, now: int) -> Iterator[Finding]:
    yield _format(config.db, survey)
    yield _on_disk("Room", lambda: _room(config.db, survey))
    yield _on_disk("Backups", lambda: _backups(config, survey, now))
    if isinstance(config.db, Address):
        yield _shards(config, survey)


def _format(db: Location, survey: Survey) -> Finding:
    name = f"{db if isinstance(db, Address) else db.resolve()} ({survey.program})"
    if survey.moved_to:
        return mend(
            "Database",
            f"{name} was moved to {survey.moved_to}. Point BUBKISS_DB, or --db, at that.",
        )
    if not survey.format:
        return note("Database", f"{name} has no casino yet. `bubkiss run` makes one.")
    if not survey.is_current:
        return note(
            "Database",
            f"{name} is in format {survey.format}. The next `bubkiss run` migrates it to format"
            f" {survey.newest_format}.",
        )
    ran = f" A bot last ran on it at {_time(survey.last_ran_at)}." if survey.last_ran_at else ""
    return ok("Database", f"{name} is in the current format, {survey.format}.{ran}")


def _room(db: Location, survey: Survey) -> Finding:
    """A migration begins with a copy, which for PostgreSQL too is a file on this machine."""
    takes = f"The database takes {_size(survey.size)}."
    copy = survey.size if survey.format and not survey.is_current else 0
    if isinstance(db, Address) and not copy:
        return ok("Room", f"{takes} Its server's free space cannot be seen from here.")
    folder = database.name_and_folder(db)[1].resolve()
    if isinstance(db, Path) and db.exists() and not os.access(db, os.W_OK):
        raise PermissionError(f"This user may not write to {db}")
    free, needed = _free_in(folder), SPARE_BYTES + copy
    if free < needed:
        why = " with the copy that is made before a migration" if copy else ""
        return mend(
            "Room", f"{folder} has only {_size(free)} free. Make room for {_size(needed)}{why}."
        )
    return ok("Room", f"{takes} {folder} has {_size(free)} free.")


def _backups(config: Config, survey: Survey, now: int) -> Finding:
    """One is overdue only if a bot has run since it was due, since nothing else makes them."""
    if not config.backups_kept:
        return note("Backups", "None is made, since BUBKISS_BACKUPS_KEPT is 0.")
    name, home = database.name_and_folder(config.db)
    folder = (config.backup_dir or home / "backups").resolve()
    free, files = _free_in(folder), daily_backups.of(name, folder)
    if files and daily_backups.is_unbalanced(files[-1]):
        return mend("Backups", f"The books do not balance in {files[-1]}. Run `bubkiss check`.")
    if free + sum(old.stat().st_size for old in files[:-1]) < survey.size:
        return mend(
            "Backups",
            f"The next needs up to {_size(survey.size)}, and {folder} has {_size(free)} free."
            " Make room, or set BUBKISS_BACKUP_DIR.",
        )
    last = daily_backups.last(name, folder, now)
    due_at = last.stale_at or (survey.first_played_at or now) + DAY
    state = f"The newest in {folder} is from {_time(last.made_at)}."
    if not last.made_at:
        state = f"There is none in {folder}."
    if survey.last_ran_at >= due_at:
        return mend(
            "Backups",
            f"{state} One is overdue. A bot tries a minute after its start and then hourly, and"
            " logs why it failed.",
        )
    if now >= last.stale_at:
        return note("Backups", f"{state} A bot makes one a minute after its start.")
    return ok("Backups", state)


def _shards(config: Config, survey: Survey) -> Finding:
    if not (running := survey.running):
        return note("Shards", "No bot is running on this database.")
    if idle := sorted(set(range(running.total)) - set(running.ids)):
        listed = ",".join(map(str, idle))
        return mend(
            "Shards",
            f"No process runs shard {listed} of {running.total}, so those servers get no answer."
            f" Start one: bubkiss run --shards {listed} --shard-count {running.total}",
        )
    if config.shard_count and config.shard_count != running.total:
        return mend(
            "Shards",
            f"BUBKISS_SHARD_COUNT is {config.shard_count}, and the running bot's count is"
            f" {running.total}. Use the same, or stop every process before changing it.",
        )
    every = f"All {running.total} are" if running.total > 1 else "Every shard is"
    return ok("Shards", f"{every} being run.")


def _on_disk(topic: str, look: Callable[[], Finding]) -> Finding:
    try:
        return look()
    except OSError as error:
        return mend(topic, f"{error}. Put that right, or name another place.")


def _free_in(folder: Path) -> int:
    """Raises if the bot could not write there. It would make a folder that is missing."""
    nearest = next((path for path in (folder, *folder.parents) if path.exists()), folder)
    if not nearest.is_dir():
        raise NotADirectoryError(f"{nearest} is not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise PermissionError(f"This user may not write to {nearest}")
    return shutil.disk_usage(nearest).free


def _size(size: int) -> str:
    return f"{size / 10**9:,.1f} GB" if size >= 10**9 else f"{size / 10**6:.1f} MB"


def _time(at: int) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M} UTC"
