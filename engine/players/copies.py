"""Writes a player's copy as it is read, into as many JSON files as it takes."""

import asyncio
import gzip
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic_core import to_json

from engine.words.errors import Refusal
from engine.words.text import counted

MAX_FILES = 20
_NAME = "bubkiss-data"
_END = b"\n ]\n}"
_SPARE_BYTES = 1024  # For a file's ending, and gzip's own.


class File(NamedTuple):
    name: str
    content: bytes


class Copy:
    """Compressed on disk, in a file that has no name and so cannot outlive the process.

    Every part is a whole JSON document. The first has all but the rest of the long lists.
    """

    def __init__(self, folder: Path, file_bytes: int) -> None:
        self._file_bytes = file_bytes
        self._spool = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._starts: list[int] = []
        self._plain_bytes = 0

    def __len__(self) -> int:
        return len(self._starts)

    async def write(
        self, head: Mapping[str, object], **lists: AsyncIterator[Sequence[object]]
    ) -> None:
        """Any list but the first is left out if it is empty."""
        await asyncio.to_thread(self._begin, head, next(iter(lists)))
        try:
            for name, pages in lists.items():
                async for page in pages:
                    await asyncio.to_thread(self._add, name, page)
        finally:
            await asyncio.to_thread(self._end)

    async def file(self, index: int) -> File:
        """Compressed, unless the whole copy fits in one file as it is."""
        packed = await asyncio.to_thread(self._read, index)
        if len(self) > 1:
            return File(f"{_NAME}-{index + 1}-of-{len(self)}.json.gz", packed)
        if self._plain_bytes > self._file_bytes:
            return File(f"{_NAME}.json.gz", packed)
        return File(f"{_NAME}.json", await asyncio.to_thread(gzip.decompress, packed))

    def close(self) -> None:
        with suppress(OSError):  # A full disk refuses the last of what is being thrown away.
            self._spool.close()

    def _begin(self, head: Mapping[str, object], name: str) -> None:
        self._starts.append(self._spool.tell())
        self._part = gzip.GzipFile("", "wb", compresslevel=6, fileobj=self._spool)
        self._list, self._comma = name, b""
        self._put(to_json({**head, name: []}, indent=1).removesuffix(b"]\n}"))

    def _add(self, name: str, page: Sequence[object]) -> None:
        items = to_json(page, indent=1).removeprefix(b"[").removesuffix(b"\n]")
        items = items.replace(b"\n", b"\n ")
        used = self._spool.tell() - self._starts[-1]
        if used + len(items) + _SPARE_BYTES > self._file_bytes:
            if len(self) == MAX_FILES:
                raise Refusal(
                    counted(
                        "Your copy would take more than {n} file, so none was sent."
                        " Ask whoever hosts the bot for it.",
                        "Your copy would take more than {n} files, so none was sent."
                        " Ask whoever hosts the bot for it.",
                        MAX_FILES,
                    )
                )
            self._end()
            self._begin({}, name)
        if name != self._list:
            self._put(b"\n ],\n " + to_json(name) + b": [")
            self._list, self._comma = name, b""
        self._put(self._comma + items)
        self._comma = b","

    def _end(self) -> None:
        self._put(_END)
        self._part.close()

    def _put(self, text: bytes) -> None:
        self._plain_bytes += self._part.write(text)
        self._part.flush()  # So that the spool's length is the part's.

    def _read(self, index: int) -> bytes:
        start, *later = self._starts[index:]
        self._spool.seek(start)
        return self._spool.read(later[0] - start if later else -1)
