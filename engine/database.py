"""The one place where the engine names a database. Everything else has `data.storage`."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from data.sqlite import backups, lock
from data.sqlite.store import Store
from data.storage import Records, Storage


async def open_storage(path: Path, *, upgrade: bool = True) -> Storage:
    return await Store.open(path, upgrade=upgrade)


sole_use = lock.sole_use
copy = backups.copy
replacing = backups.replacing
remove_backup = backups.remove
read_backup: Callable[[Path], AbstractAsyncContextManager[Records]] = backups.reading
