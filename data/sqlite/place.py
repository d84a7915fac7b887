"""Tells a database file from a copy of it, wherever the copy is put.

A copy somewhere else has another inode. One that is written over the original has the same, so each
run that is noted in the database also gets a number, which is kept in a file beside it. A database
whose number is behind that file's has been put back.
"""

import logging
from pathlib import Path

log = logging.getLogger(__name__)


def next_place(db: Path) -> str:
    _beside(db).touch()  # Now, so that no crash leaves a database with a place and no such file.
    return f"{db.stat().st_ino}:{(_last_number(db) or 0) + 1}"


def witness(db: Path, place: str) -> None:
    """For after the commit, so that a crash can leave the file behind but never ahead."""
    try:
        _beside(db).write_text(place.partition(":")[2], encoding="ascii")
    except OSError as error:
        log.warning("%s could not be written: %s", _beside(db), error)


def recognises(db: Path, place: str) -> bool:
    """An earlier format has no place. It is a copy if this version has already run here."""
    inode, _, number = place.partition(":")
    last = _last_number(db)
    if not place:
        return not last
    return inode == str(db.stat().st_ino) and last is not None and int(number) >= last


def _beside(db: Path) -> Path:
    return Path(f"{db.resolve()}.run")


def _last_number(db: Path) -> int | None:
    """None if there is no such file. A power cut may have left it empty, which proves nothing."""
    try:
        number = _beside(db).read_bytes()
    except FileNotFoundError:
        return None
    return int(number) if number.isdigit() else 0
