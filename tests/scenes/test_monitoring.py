from bot.host.monitoring import Readings, trouble
from engine.upkeep.housekeeping import Retention


async def test_an_overdue_backup_shows_in_health_and_metrics(floor, db, monkeypatch):
    def readings():
        return {m.name: m.samples[0].value for m in Readings(floor.bot).collect()}

    monkeypatch.setattr(type(floor.bot), "shards", {})  # The simulator's have no socket.
    assert "bubkiss_backup_stale" not in readings()
    assert readings()["bubkiss_idle_shards"] == 0
    await floor.bot.casino.upkeep.run(Retention())
    [backup] = (db.parent / "backups").iterdir()
    assert (trouble(floor.bot), readings()["bubkiss_backup_stale"]) == (None, 0)

    two_days_on = floor.bot.clock() + 2 * 86_400
    monkeypatch.setattr(floor.bot.casino._ledger, "clock", lambda: two_days_on)
    assert trouble(floor.bot) == "the daily backup is overdue"
    assert (readings()["bubkiss_backup_stale"], readings()["bubkiss_healthy"]) == (1, 0)
    assert readings()["bubkiss_backup_timestamp_seconds"] == int(backup.stat().st_mtime)
