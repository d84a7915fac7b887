"""`/admin export` and `/admin import`."""

import asyncio
import csv
import gzip
import io
import json

import discord
import openpyxl
import pytest

from bot.delivery import members
from data.rows import MAX_CHIPS
from data.sqlite.records import SqliteRecords
from engine.games.roulette.rules import Roulette
from engine.games.slots import Slots
from engine.imports import MAX_BYTES, Balance, Balances
from engine.words.amounts import Amount
from engine.words.errors import Refusal
from engine.words.text import Text
from tests.house import BEN, ask, sql
from tests.rigging import ball


def files(floor, message):
    return {a["filename"]: floor.env.backend.cdn.get(a["url"]) for a in message.stored.attachments}


def sheet_of(*rows):
    return "x.csv", "".join(["id,balance\n", *(f"{id_},{n}\n" for id_, n in rows)]).encode()


async def test_export_then_import_gives_the_same_bankrolls(floor):
    players = [await floor.welcome(*who) for who in (("=1+1", 5), ("Ben", MAX_CHIPS), ("Cat", 0))]
    await players[1].fill(await floor.open("roulette"), "Other bet", amount="40", on="red")
    sheet = files(floor, await floor.admin.slash("admin export"))["bankrolls.csv"]
    await floor.admin.slash("admin adjust", player=players[0], amount="+9")

    await floor.confirm("admin import", file=("bankrolls.csv", sheet))
    assert files(floor, await floor.admin.slash("admin export"))["bankrolls.csv"] == sheet
    await floor.confirm("admin reset")
    await floor.confirm("admin import", file=("bankrolls.csv", sheet))
    assert [await player.chips() for player in players] == [5, MAX_CHIPS, 0]


async def test_the_preview_comes_first_and_imported_chips_are_not_winnings(floor):
    crowd = [floor.join(f"P{n}") for n in range(6)]
    users = [{"user_id": str(p.id), "total": 1000 * n - 1000} for n, p in enumerate(crowd)]
    file = ("top.json", json.dumps({"users": users, "total_pages": 3}).encode())
    preview = await floor.admin.slash("admin import", file=file, scale="0.1")
    assert preview.says("6 players", "$1,000", f"{crowd[5].id} · $400", "page", "⚠️").private
    assert sql(floor.db, "SELECT * FROM accounts") == []

    (await floor.admin.press(preview, "Confirm")).says("Imported 6 players with $1,000")
    (await floor.admin.slash("leaderboard")).says("`#1` P5 · **$400**")
    (await floor.admin.slash("leaderboard", board="winnings")).says("Nobody is here")
    (await floor.admin.slash("admin log")).says("`import`", "UnbelievaBoat")


async def test_a_bad_file_changes_nothing(floor):
    ana = floor.join("Ana")
    for content, why in [
        (f"id,balance\n{ana.id},5\n{ana.id},6\n".encode(), "3"),
        (b" " * (MAX_BYTES + 1), "10 MB"),
    ]:
        (await floor.admin.slash("admin import", file=("x.csv", content))).refuses(why)
    assert sql(floor.db, "SELECT * FROM ledger") == []


async def test_bets_that_arrive_during_a_large_import_are_all_played(casino):
    rows = [Balance(10**17 + n, f"p{n}", n) for n in range(20_000)]
    importing = casino.transfers.bring_in(ask(), Balances(Text("CSV"), rows, []))
    _, *played = await asyncio.gather(importing, *(casino.play(ask(), Slots()) for _ in range(10)))
    assert [round_.result.round_id for round_ in played] == list(range(1, 11))
    assert await casino.check() == []


async def test_an_export_is_a_csv_and_a_workbook_of_the_same_rows(floor):
    ana = await floor.welcome("Ana", 500)
    sent = files(floor, await floor.admin.slash("admin export"))
    assert list(sent) == ["bankrolls.csv", "bankrolls.xlsx"]
    cells = list(openpyxl.load_workbook(io.BytesIO(sent["bankrolls.xlsx"])).active.values)
    assert cells[1][:3] == (str(ana.id), "Ana", 500)
    lines = csv.reader(io.StringIO(sent["bankrolls.csv"].decode()))
    assert [list(map(str, row)) for row in cells] == list(lines)


@pytest.mark.parametrize(
    ("limit", "sent", "said"),
    [
        (2000, ["bankrolls.csv"], ["`bankrolls.xlsx` is too large"]),
        (600, ["bankrolls.csv.gz"], ["`bankrolls.xlsx` is too large", "is compressed"]),
        (10, [], ["`bankrolls.csv` is too large", "`bankrolls.xlsx` is too large"]),
    ],
)
async def test_a_file_that_is_too_large_is_named(floor, monkeypatch, limit, sent, said):
    await floor.confirm("admin import", file=sheet_of(*((10**17 + n + 1, 5) for n in range(30))))
    monkeypatch.setattr(
        discord.Interaction, "filesize_limit", property(lambda _: limit, lambda *_: 0)
    )
    answer = (await floor.admin.slash("admin export")).says(*said)
    found = files(floor, answer)
    assert list(found) == sent
    if packed := found.get("bankrolls.csv.gz"):
        assert len(gzip.decompress(packed).splitlines()) == 31


@pytest.mark.parametrize(("refusals", "sent"), [(1, ["csv"]), (2, ["xlsx"]), (3, [])])
async def test_a_file_that_is_refused_is_named(floor, refusals, sent):
    preview = await floor.admin.slash("admin import", file=sheet_of((floor.admin.id, 5)))
    floor.env.inject_error("PATCH", "/webhooks/*", status=400, code=400001, times=refusals)
    done = (await floor.admin.press(preview, "Confirm")).says("Imported 1 player")
    assert list(files(floor, done)) == [f"old-balances.{kind}" for kind in sent]
    for kind in ("csv", "xlsx"):
        assert (f"would not take `old-balances.{kind}`" in done.text) == (kind not in sent)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
async def test_what_an_import_overwrites_is_shown_first_and_imports_back(floor, kind):
    ana, ben, cat = await floor.welcome("Ana", 1000), floor.join("Ben"), floor.join("Cat")
    await cat.slash("daily")
    preview = await floor.admin.slash("admin import", file=sheet_of((ana.id, 1250), (ben.id, 7)))
    preview.says("Ana · $1,250 (now $1,000)", "now have $1,100", "for 1 without", "2 of 2 ids")
    await ana.slash("daily")
    old = files(floor, await floor.admin.press(preview, "Confirm"))[name := f"old-balances.{kind}"]
    assert [await player.chips() for player in (ana, ben)] == [1250, 7]

    await floor.admin.slash("admin adjust", player=cat, amount="=3")
    await floor.confirm("admin import", file=(name, old))
    assert [await player.chips() for player in (ana, ben, cat)] == [1100, 100, 3]


async def test_the_old_balances_are_those_of_the_moment_of_the_import(casino, rigged, monkeypatch):
    def betting_first(person, then):
        async def after_a_bet(*arguments, **named):
            rigged.stack(ball(1))
            await casino.play(ask(person), Roulette("red"), Amount(10))
            return await then(*arguments, **named)

        return after_a_bet

    house = casino._ledger
    monkeypatch.setattr(house, "write_alone_for", betting_first(BEN, house.write_alone_for))
    monkeypatch.setattr(SqliteRecords, "listed", betting_first(BEN, SqliteRecords.listed))
    done = await casino.transfers.bring_in(
        ask(), Balances(Text("CSV"), [Balance(BEN.id, "", 500)], [])
    )
    assert done.sheets.csv.decode().splitlines()[1].startswith(f"{BEN.id},Ben,110,0,")
    assert (await casino.bank.status(ask(BEN))).account.free == 510


async def test_chips_that_stay_at_a_table_are_told_of(floor):
    ana = await floor.welcome("Ana", 80)
    await ana.fill(await floor.open("roulette"), "Other bet", amount="30", on="red")
    preview = await floor.admin.slash("admin import", file=sheet_of((ana.id, 0)))
    preview.says("(now $80)", "Ana keeps $30")
    (await floor.admin.press(preview, "Confirm")).says("Ana keeps $30")
    (await floor.admin.slash("admin log")).says("with $0, plus $30 that stays at tables")
    assert (await ana.chips(), await ana.held()) == (0, 30)


async def test_a_sample_from_all_through_the_file_is_looked_up(floor, monkeypatch):
    monkeypatch.setattr(members, "MAX_IDS", 4)
    ids = [floor.join(f"P{n}").id for n in range(2)] + [10**17 + n for n in range(1, 7)]
    preview = await floor.admin.slash("admin import", file=sheet_of(*((id_, 5) for id_ in ids)))
    preview.says("⚠️ Found in this server: 1 of 4 ids sampled")


@pytest.mark.parametrize("fault", ["silent", "down"])
async def test_an_import_goes_ahead_when_the_lookup_gets_no_answer(floor, monkeypatch, fault):
    async def request_chunks(*_, **__):
        if fault == "down":
            raise ConnectionResetError

    monkeypatch.setattr("simcord.gateway.FakeWebSocket.request_chunks", request_chunks)
    monkeypatch.setattr(members, "PATIENCE_SECONDS", 0)
    preview = await floor.admin.slash("admin import", file=sheet_of((floor.admin.id, 5)))
    (await floor.admin.press(preview.says("did not say"), "Confirm")).says("Imported 1 player")


async def test_an_admin_who_loses_the_permission_after_the_preview_imports_nothing(floor):
    preview = await floor.admin.slash("admin import", file=sheet_of((floor.admin.id, 5000)))
    floor.env.backend.get_guild(floor.guild.id).members[floor.admin.id].role_ids.clear()
    await floor.admin.press(preview, "Confirm")
    assert "Manage Server" in floor.admin.told
    assert sql(floor.db, "SELECT 1 FROM ledger") == []
    assert sql(floor.db, "SELECT 1 FROM sqlite_sequence WHERE name = 'jobs'") == []  # Not staged.


async def test_the_manager_is_checked_again_as_the_import_is_accepted(casino, db, monkeypatch):
    await casino.configuring.set(ask(), "manager_role", str(role := 10**17))
    act_alone = casino._ledger.write_alone_for

    async def after_losing_the_role(*arguments):
        monkeypatch.setattr(casino._ledger, "write_alone_for", act_alone)
        await casino.configuring.set(ask(), "manager_role", "none")
        return await act_alone(*arguments)

    monkeypatch.setattr(casino._ledger, "write_alone_for", after_losing_the_role)
    manager = ask(BEN, admin=False)._replace(role_ids=frozenset({role}))
    with pytest.raises(Refusal, match="Manage Server"):
        await casino.transfers.bring_in(
            manager, Balances(Text("CSV"), [Balance(BEN.id, "", 5)], [])
        )
    assert sql(db, "SELECT 1 FROM ledger UNION SELECT 1 FROM import_rows") == []


async def test_a_scale_that_a_german_could_mean_either_way_is_refused(floor):
    boss, sheet = floor.join("Boss", admin=True, locale="de"), f"id,balance\n{floor.admin.id},8"
    await floor.set("language", "en")
    refusal = await boss.slash("admin import", file=("x.csv", sheet.encode()), scale="1,250")
    refusal.refuses("could be in thousands or a decimal")
    question = await floor.admin.slash(
        "admin import", file=("x.csv", sheet.encode()), scale="1,250"
    )
    question.says("$10,000")
