"""The one place where the engine names a database. Everything else has `data.storage`."""

import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from importlib.util import find_spec
from pathlib import Path

from data.postgres.address import Address as Address
from data.postgres.address import is_address as is_address
from data.postgres.address import parse_address
from data.shards import EVERY as EVERY
from data.shards import Shards as Shards
from data.sqlite import backups, lock
from data.sqlite.store import Store
from data.storage import Claim as Claim
from data.storage import Records, Storage, UnusableDatabase, own_folder

Location = Path | Address

remove_backup = backups.remove
read_backup: Callable[[Path], AbstractAsyncContextManager[Records]] = backups.reading


def locate(text: str) -> Location:
    """Raises a `ValueError` that does not repeat the text, which may hold a password."""
    if not is_address(text):
        return Path(text).expanduser()
    address = parse_address(text)
    if not find_spec("asyncpg"):
        raise ValueError(
            'PostgreSQL needs an extra. In the Bubkiss folder, run: pip install ".[postgres]"'
        )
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


@contextmanager
def sole_use(path: Location) -> Iterator[None]:
    """Keeps a second bot off a file. On PostgreSQL, opening the storage does that."""
    if isinstance(path, Address):
        yield
    else:
        with lock.sole_use(path):
            yield


async def copy(source: Location, target: Path) -> None:
    """Into the file that every backup is, whichever database it is of."""
    if not isinstance(source, Address):
        return await backups.copy(source, target)
    from data.postgres import backups as server

    return await server.copy(source, target)


@asynccontextmanager
async def stopped(source: Location) -> AsyncIterator[None]:
    """Refuses a casino that is running, and keeps it from being started meanwhile."""
    if isinstance(source, Address):
        from data.postgres import backups as server

        async with server.sole_use(source):
            yield
    else:
        await backups.require_database(source)
        with lock.sole_use(source):
            yield


async def replace(
    target: Location, source: Location, prepare: Callable[[Path], Awaitable[None]], *, empty: bool
) -> Path | None:
    """Put a copy of `source` there, once `prepare` has opened it and is content.

    Returns the file that keeps the casino which was there. With `empty`, one there is refused.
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
        if empty and await backups.has_guilds(target):
            raise _taken(target)
        await copy(source, staged)
        await prepare(staged)
    return aside if aside.exists() else None


async def _replace_on_server(
    target: Address, source: Location, prepare: Callable[[Path], Awaitable[None]], empty: bool
) -> Path | None:
    from data.postgres import backups as server

    folder, aside = own_folder(), None
    folder.mkdir(parents=True, exist_ok=True)
    async with server.sole_use(target) as db:
        if (has_casino := await server.has_guilds(db, target)) and empty:
            raise _taken(target)
        with tempfile.TemporaryDirectory(dir=folder) as work:
            await copy(source, staged := Path(work, "bubkiss.db"))
            await prepare(staged)
            if has_casino:
                aside = folder / f"{target.name}.replaced-{time.time_ns()}"
                await server.upgrade(db, target)
                await server.copy(target, aside)
            await server.fill(db, target, staged)
    return aside


def _taken(target: Location) -> UnusableDatabase:
    return UnusableDatabase(
        f"{target} already holds a casino, so it was left alone. Name a new or an empty database."
    )
