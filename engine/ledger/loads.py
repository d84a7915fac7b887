"""Lets reads that come together share one load, as writes share a commit.

After a restart, everyone at a poker table asks for their cards at once.
"""

import asyncio

from data.book import Book
from data.needs import Needs
from data.storage import Storage

MAX_SHARING = 100


class SharedLoads:
    def __init__(self, store: Storage) -> None:
        self._store = store
        self._waiting: list[tuple[Needs, asyncio.Future[Book]]] = []
        self._loading: asyncio.Task[None] | None = None

    async def book_for(self, needs: Needs) -> Book:
        """It is no older than this call. Nothing that is done in it is kept, or seen by others."""
        loaded = asyncio.Future[Book]()
        self._waiting.append((needs, loaded))
        self._loading = self._loading or asyncio.create_task(self._load_all())
        return (await loaded).draft()

    async def _load_all(self) -> None:
        try:
            while sharing := self._waiting[:MAX_SHARING]:
                del self._waiting[:MAX_SHARING]
                try:
                    book = await self._store.load([needs for needs, _ in sharing])
                except Exception as error:
                    # Whoever is still waiting would only wait as long again for the same.
                    sharing, self._waiting = sharing + self._waiting, []
                    for loaded in (loaded for _, loaded in sharing if not loaded.cancelled()):
                        loaded.set_exception(error)
                else:
                    for loaded in (loaded for _, loaded in sharing if not loaded.cancelled()):
                        loaded.set_result(book)
        finally:
            self._loading = None
