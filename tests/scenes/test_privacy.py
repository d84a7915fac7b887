import gzip
import json
from pathlib import Path

import pytest

from bot.cogs import privacy
from data.sql import history
from engine.games.poker.rules import Poker
from engine.upkeep.housekeeping import Retention
from engine.words.amounts import Amount
from tests.house import dump, exported, sql
from tests.scenes import positions

DAY = 86_400


def mentions_of(floor, text):
    return [line for line in dump(floor.db) if str(text) in line]


@pytest.mark.both_databases
async def test_erasure_reaches_everything_and_leaves_only_a_marker_that_expires(floor, friends):
    ana, ben, cat = friends
    await ana.slash("poker", bet="5")
    await ana.slash("give", player=ben, amount="1")
    await floor.confirm("admin reset")
    await floor.admin.slash("admin adjust", player=ana, amount="=100", reason="for Ana")
    await floor.confirm("admin reset")
    await ana.slash("slots")
    await floor.confirm("admin undo")
    table = await positions.poker_dealt(floor, friends)
    (await ana.slash("privacy delete")).refuses("Leave it first")
    await positions.everyone([ben, cat], table, "Stay")
    await ana.press(table, "Leave")
    table.says("Ana **-10**")

    (await ana.slash("privacy delete")).says("marker", "30 days")
    (await floor.confirm("privacy delete", by=ana)).says("erased")
    assert "Ana" not in table.text
    assert mentions_of(floor, "Ana") == []
    [marker] = mentions_of(floor, ana.id)
    assert marker.startswith('INSERT INTO "players"')
    assert sql(floor.db, "SELECT game FROM rounds") == [("table poker",)]
    assert await cat.chips() == 120
    await floor.assert_books_balance()

    await floor.restart(down_for=30 * DAY, retention=Retention(backups_kept=0))
    await floor.wait(60)
    assert mentions_of(floor, ana.id) == []


async def test_erasure_does_not_hand_out_free_chips_again(floor):
    ana, ben = floor.join("Ana"), floor.join("Ben")
    await ana.slash("daily")
    await ana.slash("give", player=ben, amount="all")
    await floor.confirm("privacy delete", by=ana)
    (await ana.slash("slots")).refuses("$0 free")
    (await ana.slash("daily")).refuses("had today's")
    (await ana.slash("rebuy")).refuses("next rebuy")
    await floor.wait(1)
    await floor.confirm("admin reset")
    assert await ana.chips() == 100


@pytest.mark.both_databases
async def test_a_copy_holds_the_players_data_and_no_secret_that_still_matters(floor, friends):
    ana, ben, _ = friends
    await ana.slash("slots")
    await ana.slash("fair reveal")
    await ana.slash("craps", bet="1")
    await positions.poker_dealt(floor, friends)
    await floor.wait(30)

    answer = await ana.slash("privacy export")
    assert answer.private
    text = floor.file(answer).decode()
    copy = json.loads(text)
    rounds = [row["round"] for row in copy["ledger"] if "round" in row]
    [(retired, *live)] = sql(
        floor.db, "SELECT last_secret, secret, next_secret FROM players WHERE user_id = ?", ana.id
    )
    assert [(r["game"], r["secret"]) for r in rounds] == [
        ("table poker", "withheld"),
        ("craps", "withheld"),
        ("slots", retired),
    ]
    assert not [secret for secret in live if secret in text]
    assert copy["accounts"][0]["free"] == await ana.chips()
    assert str(ben.id) not in text
    (await ana.slash("privacy policy")).says("/privacy delete", "marker")


async def test_an_erased_player_is_gone_from_the_files_and_stays_gone(floor):
    ana, ben = await floor.welcome("Anastasia", 5), floor.join("Ben")
    await floor.confirm("privacy delete", by=ana)
    wal = Path(f"{floor.db}-wal")
    assert wal.stat().st_size == 0
    (await ben.slash("give", player=ana, amount="1")).refuses("not taking gifts")
    (await ana.slash("rebuy")).refuses("next rebuy")


@pytest.mark.both_databases
async def test_an_old_export_does_not_bring_an_erased_player_back(floor):
    ana, ben = await floor.welcome("Anastasia", 5), await floor.welcome("Ben", 7)
    export = ("x.csv", (await exported(floor.bot.casino, floor.guild.id)).encode())
    question = await floor.admin.slash("admin import", file=export)
    await floor.confirm("privacy delete", by=ana)
    (await floor.admin.press(question, "Confirm")).says("Imported 1 player with $7")

    question = await floor.admin.slash("admin import", file=export)
    question.says("**1 player** with **$7**", "1 player has had their data erased, and is left out")
    assert "Anastasia" not in question.text
    await floor.admin.press(question, "Confirm")
    assert sql(floor.db, "SELECT user_id FROM accounts") == [(ben.id,)]
    only_hers = ("x.csv", f"id,balance\n{ana.id},5000".encode())
    (await floor.admin.slash("admin import", file=only_hers)).refuses("has had their data erased")


async def test_a_copy_too_large_for_one_attachment_comes_in_several(floor, monkeypatch):
    monkeypatch.setattr(privacy, "MAX_FILE_BYTES", 4000)
    monkeypatch.setattr(history, "PAGE", 2)
    ana = await floor.welcome("Ana", 1000)
    for _ in range(60):
        await floor.bot.casino.play(ana.request(), Poker(), Amount(1))

    answers = [await ana.slash("privacy export"), *ana.followups]
    parts = [message for message in answers if message.stored.attachments]
    parts[0].says(f"takes {len(parts)} files")
    parts[-1].says(f"File {len(parts)} of {len(parts)}")
    assert all(part.private for part in parts)
    ledgers = [json.loads(gzip.decompress(floor.file(part)))["ledger"] for part in parts]
    rounds = [row["round_id"] for ledger in ledgers for row in ledger if "round" in row]
    assert rounds == list(range(60, 0, -1))


async def test_a_second_heavy_job_is_refused_in_private(floor):
    with floor.bot.casino.jobs.slot(floor.admin.request()):
        for command, options in (
            ("privacy export", {}),
            ("admin export", {}),
            ("admin import", {"file": ("x.csv", b"id,balance")}),
        ):
            (await floor.admin.slash(command, **options)).refuses("already have an export")
        (await floor.confirm("privacy delete")).refuses("already have an export")
