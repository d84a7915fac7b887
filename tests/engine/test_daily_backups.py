import shutil
from pathlib import Path

import pytest

from data.sqlite import backups
from data.storage import UnusableDatabase
from engine.games.slots import Slots
from engine.upkeep.housekeeping import Retention
from engine.words.durations import DAY, HOUR
from tests.house import ask, sql


class Disk:
    """The backup folder, with room for only so many copies."""

    def __init__(self, folder, one_copy):
        self.folder, self.one_copy = folder, one_copy
        self.room = 100
        self.fewest = 100  # That there were when a copy began.

    @property
    def days(self):
        return [int(file.stem[-2:]) for file in sorted(self.folder.iterdir())]

    @property
    def free(self):
        return (self.room - len(self.days)) * self.one_copy


@pytest.fixture
async def disk(casino, clock, db, monkeypatch):
    """It starts with the backup of the 15th, at midnight."""
    clock.now -= clock.now % DAY
    await casino.play(ask(), Slots())
    await casino.upkeep.run(Retention())
    [first] = (db.parent / "backups").iterdir()
    disk, copy = Disk(first.parent, first.stat().st_size), backups.copy

    async def copy_if_it_fits(source, target):
        disk.fewest = min(disk.fewest, len(disk.days))
        if disk.free < disk.one_copy:
            raise UnusableDatabase("database or disk is full")
        await copy(source, target)

    monkeypatch.setattr(backups, "copy", copy_if_it_fits)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: disk)
    return disk


async def days_pass(casino, clock, days, kept=7):
    for _ in range(days):
        clock.now += DAY
        await casino.upkeep.run(Retention(backups_kept=kept))


@pytest.mark.parametrize(("room", "kept", "left"), [(7.5, 7, 7), (3.5, 7, 3), (2.5, 1, 1)])
async def test_backups_go_on_with_what_room_there_is(casino, clock, disk, room, kept, left):
    disk.room = room
    await days_pass(casino, clock, 10, kept)
    assert disk.days == list(range(26 - left, 26))
    assert disk.fewest == 1
    assert not casino.upkeep.backup_is_stale
    assert sql(max(disk.folder.iterdir()), "SELECT count(*) FROM rounds") == [(1,)]


async def test_none_is_given_up_for_a_backup_that_cannot_fit_anyway(casino, clock, disk):
    await days_pass(casino, clock, 3)
    disk.room = 1.5
    await days_pass(casino, clock, 3)
    assert disk.days == [15, 16, 17, 18]


@pytest.mark.parametrize("kept", [1, 7])
async def test_the_only_backup_stays_and_is_stale_from_three_in_the_morning(
    casino, clock, disk, kept
):
    disk.room = 1.5
    await days_pass(casino, clock, 1, kept)
    assert (disk.days, casino.upkeep.backup_is_stale) == ([15], False)
    clock.now += 3 * HOUR
    assert casino.upkeep.backup_is_stale
    disk.room = 2.5
    await casino.upkeep.run(Retention(backups_kept=kept))
    assert (disk.days[-1], casino.upkeep.backup_is_stale) == (16, False)


async def test_having_none_is_stale_unless_none_is_wanted(casino, tmp_path):
    (file := tmp_path / "not a folder").touch()
    await casino.upkeep.run(Retention(backups_kept=0, backup_dir=file))
    assert not casino.upkeep.backup_is_stale
    await casino.upkeep.run(Retention(backup_dir=file))
    assert casino.upkeep.backup_is_stale


async def test_only_our_own_unfinished_copies_are_cleared_away(casino, disk):
    ours = ["casino-2027-01-02.db.partial", "casino-2027-01-02.db.partial-journal"]
    theirs = ["casino-2027-01-15.db", "casino-b-2027-01-02.db.partial", "mine.db.partial"]
    for name in ours + theirs:
        Path(disk.folder, name).touch()
    await casino.upkeep.run(Retention())
    assert sorted(file.name for file in disk.folder.iterdir()) == theirs


async def test_backups_whose_chips_do_not_balance_push_out_no_good_one(casino, clock, db, caplog):
    await casino.play(ask(), Slots())
    await casino.upkeep.run(keep := Retention(backups_kept=2))
    [good] = (db.parent / "backups").iterdir()
    sql(db, "UPDATE accounts SET free = free + 1")
    for _ in range(3):
        clock.now += DAY
        await casino.upkeep.run(keep)
    assert "its books do not balance" in caplog.text
    assert casino.upkeep.backup_is_stale
    [first, latest] = sorted(good.parent.iterdir())
    assert (first, latest.suffix) == (good, ".unbalanced")
