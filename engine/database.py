"""The one place where the engine names a database. Everything else has `data.storage`."""

import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from data.postgres.address import Address, is_address, parse_address
from data.sqlite import backups, lock, place
from data.sqlite.store import Store
from data.sqlite.survey import survey as survey_file
from data.storage import Claim, Records, Storage, StorageError, UnusableDatabase, own_folder
from data.survey import Survey
from engine.extras import how_to_add

# For the host.
__all__ = ["Address", "Claim", "StorageError", "Survey", "UnusableDatabase", "is_address"]

Location = Path | Address
Prepare = Callable[[Path, Path | None], Awaitable[None]]
"""Is given the new database as a file, and a file that has the casino which it will replace."""

remove_backup = backups.remove
rename_backup = backups.move
require_replaceable = backups.require_replaceable
read_backup: Callable[[Path], AbstractAsyncContextManager[Records]] = backups.reading


def locate(text: str) -> Location:
    """Raises a `ValueError` that does not repeat the text, which may hold a password."""
    if not is_address(text):
        return Path(text).expanduser()
    address = parse_address(text)
    if not find_spec("asyncpg"):
        raise ValueError(f"PostgreSQL needs an extra. {how_to_add('postgres')}")
    return address


def default_location() -> Path:
    return own_folder() / "bubkiss.db"


async def open_storage(
    path: Location, *, upgrade: bool = True, claim: Claim | None = None
) -> Storage:
    if not isinstance(path, Address):
        return await Store.open(path, upgrade=upgrade)
    from data.postgres.store import PostgresStore

    return await PostgresStore.open(path, upgrade=upgrade, claim=claim)


async def survey(path: Location) -> Survey:
    """Takes no lock and writes nothing, so a bot may be running."""
    if not isinstance(path, Address):
        return await survey_file(path)
    from data.postgres.survey import survey as survey_server

    return await survey_server(path)


@contextmanager
def sole_use(path: Location) -> Iterator[None]:
    """Keeps a second bot off a file. On PostgreSQL, opening the storage does that."""
    if isinstance(path, Address):
        yield
    else:
        with lock.sole_use(path):
            yield


async def copy(source: Location, target: Path, *, as_backup: bool = True) -> None:
    """Into the file that every backup is, whichever database it is of."""
    if not isinstance(source, Address):
        return await backups.copy(source, target, as_backup=as_backup)
    from data.postgres import backups as server

    return await server.copy(source, target, as_backup=as_backup)


async def recognises(path: Location, noted: str) -> bool:
    """As `Storage.recognises`, of a database that is not open."""
    if not isinstance(path, Address):
        return place.recognises(path, noted)
    from data.postgres import backups as server

    return await server.recognises(path, noted)


@asynccontextmanager
async def stopped(source: Location) -> AsyncIterator[Callable[[str, str], Awaitable[None]]]:
    """Refuses a casino that is running, and keeps it from being started meanwhile.

    Gives a way to set a key in its `meta`.
    """
    if isinstance(source, Address):
        from data.postgres import backups as server

        async with server.sole_use(source) as db:
            yield partial(server.set_meta, db, source)
    else:
        await backups.require_database(source)
        with lock.sole_use(source):
            yield partial(backups.set_meta, source)


async def replace(
    target: Location, source: Location, prepare: Prepare, *, empty: bool
) -> Path | None:
    """Put a copy of `source` there, once `prepare` is content with it.

    Returns the file that keeps the casino which was there. With `empty`, one there is refused,
    unless it has been moved away.
    """
    if isinstance(target, Address):
        return await _replace_on_server(target, source, prepare, empty)
    target = target.resolve()
    if isinstance(source, Path) and source.resolve() == target:
        raise UnusableDatabase(
            f"{target} is the database itself. Rename it, and restore that file."
        )
    aside = Path(f"{target}.replaced-{time.time_ns()}")
    with backups.replacing(target, aside) as staged:
        if empty and await backups.holds_a_casino(target):
            raise _taken(target)
        await copy(source, staged, as_backup=False)
        await prepare(staged, target if target.exists() and target.stat().st_size else None)
    return aside if aside.exists() else None


async def _replace_on_server(
    target: Address, source: Location, prepare: Prepare, empty: bool
) -> Path | None:
    from data.postgres import backups as server

    folder, aside = own_folder(), None
    folder.mkdir(parents=True, exist_ok=True)
    async with server.sole_use(target) as db:
        has_casino = await server.has_guilds(db, target)
        if has_casino and empty and not await server.was_moved(db, target):
            raise _taken(target)
        with tempfile.TemporaryDirectory(dir=folder) as work:
            await copy(source, staged := Path(work, "bubkiss.db"), as_backup=False)
            if has_casino:
                await server.copy(target, replaced := Path(work, "replaced.db"))
            await prepare(staged, replaced if has_casino else None)
            if has_casino:
                aside = folder / f"{target.name}.replaced-{time.time_ns()}"
                backups.move(replaced, aside)
            await server.fill(db, target, staged)
    return aside


def name_and_folder(path: Location) -> tuple[str, Path]:
    """As `Storage` has them."""
    return (path.name, own_folder()) if isinstance(path, Address) else (path.stem, path.parent)


def kept_copies(path: Location) -> list[Path]:
    """Those that were made before a migration, or set aside by a restore."""
    return backups.kept_copies(own_folder() / path.name if isinstance(path, Address) else path)


def _taken(target: Location) -> UnusableDatabase:
    return UnusableDatabase(
        f"{target} already holds a casino, so it was left alone. Name a new or an empty database."
    )
