import pytest

from engine.upkeep.housekeeping import Retention
from tests.house import sql

DAY = 86_400


def kept(floor):
    names = ("players", "accounts", "ledger", "results", "seasons", "guilds")
    return {
        sql(floor.db, f"SELECT count(*) FROM {name}")[0][0] > 1 + (name == "ledger")
        for name in names
    }


@pytest.mark.parametrize("when", ["online", "offline", "only an outage"])
async def test_a_servers_data_goes_thirty_days_after_the_bot_is_removed(floor, when):
    other = floor.env.create_guild()
    await floor.join("Ana").slash("slots")
    for name in "ABCDEFGHIJKL":
        await floor.join(name, channel=other.create_text_channel("casino")).slash("slots")
    if when != "offline":
        outage = {"unavailable": True} if when == "only an outage" else {}
        floor.env.backend.emit("GUILD_DELETE", {"id": str(other.id), **outage})
        await floor.env.settle()
    if when == "only an outage":
        floor.env.inject_error("GET", f"/guilds/{other.id}", status=503, times=None)
    del floor.env.backend.guilds[other.id]
    await floor.restart()

    for days, expected in ((29, True), (1, when == "only an outage")):
        await floor.restart(down_for=days * DAY, retention=Retention(backups_kept=0))
        await floor.wait(60)
        assert kept(floor) == {expected}


async def test_coming_back_calls_the_erasure_off(floor):
    ana = await floor.welcome("Ana", 500)
    floor.env.backend.emit("GUILD_DELETE", {"id": str(floor.guild.id)})
    await floor.env.settle()
    assert sql(floor.db, "SELECT removed_at > 0 FROM guilds") == [(1,)]
    await floor.restart(down_for=40 * DAY, retention=Retention(backups_kept=0))
    await floor.wait(60)
    assert await ana.chips() == 500
