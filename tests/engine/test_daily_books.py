from engine.games.slots import Slots
from engine.services.daily_backups import DailyBackups
from engine.timing.durations import DAY
from tests.house import ask, sql


async def test_a_daily_backup_whose_chips_do_not_balance_is_kept_with_a_warning(
    casino, db, tmp_path, caplog
):
    folder = tmp_path / "backups"
    await casino.play(ask(), Slots())
    await DailyBackups(casino._books.store, folder, DAY).make(kept=7)
    assert "do not balance" not in caplog.text

    sql(db, "UPDATE accounts SET free = free + 1")
    await DailyBackups(casino._books.store, folder, 2 * DAY).make(kept=7)
    assert "1970-01-03.db do not balance" in caplog.text
    assert len(list(folder.iterdir())) == 2
