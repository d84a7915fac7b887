"""Exports, erasures and imports: bounded, in steps, and whole after a crash."""

import asyncio
import gzip
import json
import sqlite3
from contextlib import asynccontextmanager, closing
from pathlib import Path

import pytest

from data import jobs
from data.rows import MAX_CHIPS
from data.sql import history
from data.sqlite.records import SqliteRecords
from engine.admin.actions import Adjustment
from engine.games.kinds.terms import Move
from engine.games.poker.rules import Poker
from engine.games.roulette.rules import Roulette
from engine.games.slots import Slots
from engine.imports import Balance, Balances
from engine.ledger import jobs as engine_jobs
from engine.ledger.jobs import MAX_AT_ONCE
from engine.ledger.notices import Welcome
from engine.players import copies
from engine.players.boards import BoardChoice
from engine.request import Person
from engine.upkeep.restoring import back_up, restore
from engine.words.amounts import Amount
from engine.words.errors import Refusal
from engine.words.text import Text
from tests.engine.test_upkeep import DAY, NO_BACKUPS, an_evening, bet_at_a_table
from tests.house import (
    ANA,
    BEN,
    CAT,
    GUILD,
    ask,
    dump,
    exported,
    own_copy,
    run_out_the_clock,
    running,
    sql,
)
from tests.rigging import ball

STRANGERS = [Balance(10**17 + n, f"p{n}", 1000 + n) for n in range(9)]
"""Their ids come before Ana's, Ben's and Cat's, and so do their turns in an import."""
SHEET = Balances(Text("CSV"), [*STRANGERS, Balance(BEN.id, "", 500), Balance(CAT.id, "", 700)], [])
IMPORTED = {row.user_id: row.chips for row in SHEET.rows}


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(jobs, "STEP", 2)
    monkeypatch.setattr(history, "PAGE", 2)
    monkeypatch.setattr(engine_jobs, "RETRY_SECONDS", 0)


@pytest.fixture
def between_steps(casino, monkeypatch):
    """Has a coroutine run after every transaction of a job, with the number of them so far."""

    def watch(visit):
        books, edit, steps, visiting = casino._ledger.store, casino._ledger.store.edit, [], []

        async def watched(script, then=None):
            value = await edit(script)
            if books.jobs and not visiting:
                steps.append(books.jobs[0].kind)
                visiting.append(True)
                try:
                    await visit(steps)
                finally:
                    visiting.clear()
            if then:  # Last, since nothing comes between it and the caller.
                then(value)
            return value

        monkeypatch.setattr(books, "edit", watched)
        return steps

    return watch


def rows_naming(db, person):
    return [line.split('"')[1] for line in dump(db) if str(person.id) in line]


def bankrolls(db):
    return dict(sql(db, "SELECT user_id, free + held FROM accounts"))


async def jobs_end(db):
    async with asyncio.timeout(20):
        while sql(db, "SELECT 1 FROM jobs"):
            await asyncio.sleep(0.01)


@asynccontextmanager
async def started(db, clock):
    async with running(db, clock) as casino:
        await jobs_end(db)
        yield casino


async def two_seasons(casino, rigged):
    await an_evening(casino)
    await casino.seasons.reset_server(ask(), (await casino.seasons.preview_reset(ask())).season.id)
    await casino.admin.adjust(ask(), BEN, Adjustment("=", MAX_CHIPS))
    for _ in range(3):  # A win at the cap is two ledger rows, and a step ends between them.
        rigged.stack(ball(1))
        await casino.play(ask(BEN), Roulette("red"), Amount(1))
        await casino.admin.adjust(ask(), BEN, Adjustment("-", 1))
        await casino.admin.adjust(ask(), BEN, Adjustment("+", 1))
        await casino.admin.adjust(ask(), BEN, Adjustment("=", MAX_CHIPS))


@pytest.mark.both_databases
async def test_an_erasure_balances_after_every_step_and_lets_only_others_play(
    casino, db, rigged, between_steps
):
    await two_seasons(casino, rigged)
    table = await bet_at_a_table(casino, CAT)

    async def visit(_):
        assert await casino.check() == []
        await casino.play(ask(ANA), Poker(), Amount(1))
        for attempt, why in (
            (casino.play(ask(BEN), Slots()), "Your data"),
            (casino.tables.move(ask(BEN), table.id, Move("join"), None), "Your data"),
            (casino.bank.daily(ask(BEN)), "Your data"),
            (casino.privacy.check_erasable(ask(BEN)), "Your data"),
            (casino.bank.give(ask(ANA), BEN, Amount(1)), "Their data"),
            (casino.admin.adjust(ask(), BEN, Adjustment("+", 5)), "Their data"),
        ):
            with pytest.raises(Refusal, match=f"{why} is being erased"):
                await attempt
        board = await casino.boards.page(ask(), BoardChoice())
        assert {line.user_id for line in board.standings} == {ANA.id, CAT.id}
        assert str(BEN.id) not in await exported(casino, GUILD)

    steps = between_steps(visit)
    await casino.privacy.erase(ask(BEN))
    assert len(steps) > 6
    assert rows_naming(db, BEN) == ["players"]
    assert sql(db, "SELECT count(*) FROM rounds WHERE game = 'roulette'") == [(1,)]  # Ana's too.
    assert (await casino.bank.daily(ask(BEN))).account.free == (await casino.settings(ask())).daily
    assert BEN.id in [s.user_id for s in (await casino.boards.page(ask(), BoardChoice())).standings]
    assert await casino.check() == []


@pytest.mark.both_databases
async def test_an_erasure_outlasts_a_reset_an_undo_a_fold_and_an_import(
    casino, db, clock, rigged, between_steps
):
    await two_seasons(casino, rigged)

    async def visit(steps):
        season = (await casino.seasons.preview_reset(ask())).season.id
        if len(steps) == 1:
            _, winners = await casino.seasons.reset_server(ask(), season)
            assert BEN.id not in [winner.user_id for winner in winners]
        elif len(steps) == 2:
            await casino.seasons.undo(ask(), season)
        elif len(steps) == 3:
            await casino.transfers.bring_in(ask(), SHEET)
        elif len(steps) == 4:
            clock.now += 91 * DAY
            await casino.upkeep.run(NO_BACKUPS)
        assert await casino.check() == []

    steps = between_steps(visit)
    await casino.privacy.erase(ask(BEN))
    assert len(steps) >= 4
    assert rows_naming(db, BEN) == ["players"]
    await casino.upkeep.run(NO_BACKUPS)
    assert rows_naming(db, BEN) == []
    assert await casino.check() == []


async def test_a_copy_of_the_file_at_any_step_of_an_erasure_ends_erased(
    casino, db, clock, tmp_path, between_steps
):
    await an_evening(casino)
    others = {k: v for k, v in bankrolls(db).items() if k != BEN.id}
    steps = between_steps(lambda steps: back_up(db, tmp_path / f"{len(steps)}.db"))
    await casino.privacy.erase(ask(BEN))

    await restore(tmp_path / "2.db", restored := tmp_path / "restored.db")
    assert rows_naming(restored, BEN) == ["players"]
    for step in range(1, len(steps) + 1):
        crashed = tmp_path / f"{step}.db"
        assert "ledger" in rows_naming(crashed, BEN)
        async with started(crashed, clock):
            assert rows_naming(crashed, BEN) == ["players"]
            assert bankrolls(crashed) == others


@pytest.mark.both_databases
async def test_a_copy_of_the_file_at_any_step_of_an_import_ends_with_all_rows_or_none(
    casino, db, clock, tmp_path, between_steps
):
    await casino.bank.daily(ask(BEN))
    before = bankrolls(db)

    async def visit(steps):
        assert await casino.check() == []
        await back_up(db, tmp_path / f"{len(steps)}.db")

    steps = between_steps(visit)
    await casino.transfers.bring_in(ask(), SHEET)
    assert bankrolls(db) == IMPORTED
    assert (steps.count("stage"), steps.count("import")) == (7, 6)

    for step, expected in ((4, before), (10, IMPORTED)):
        await restore(tmp_path / f"{step}.db", restored := tmp_path / f"restored-{step}.db")
        assert bankrolls(restored) == expected
    for step, kind in enumerate(steps, start=1):
        async with started(crashed := tmp_path / f"{step}.db", clock) as again:
            assert bankrolls(crashed) == (IMPORTED if kind == "import" else before)
            assert len((await again.admin_log.page(ask()))[0]) == (kind == "import")
            assert sql(crashed, "SELECT * FROM import_rows") == []


@pytest.mark.both_databases
async def test_what_a_player_does_before_their_turn_in_an_import_counts_once(
    casino, db, rigged, between_steps
):
    rigged.stack(ball(1))
    table = await bet_at_a_table(casino, ANA, CAT)
    first = Person(STRANGERS[0].user_id, "First")

    async def visit(steps):
        if steps.count("import") == 2:
            rigged.stack(ball(1))
            await casino.play(ask(BEN), Roulette("red"), Amount(30))
            await casino.bank.give(ask(BEN), first, Amount(4))
            await run_out_the_clock(casino, table.id)  # It pays Ana and Cat.

    between_steps(visit)
    await casino.transfers.bring_in(ask(), SHEET)
    assert bankrolls(db) == IMPORTED | {ANA.id: 102, BEN.id: 526, first.id: 1004, CAT.id: 702}
    assert await casino.check() == []


async def test_what_needs_every_bankroll_is_refused_during_an_import(casino, db, between_steps):
    await casino.play(ask(), Slots())
    await casino.seasons.reset_server(ask(), 1)

    async def visit(_):
        for attempt in (
            casino.seasons.reset_server(ask(BEN), 2),
            casino.seasons.undo(ask(BEN), 2),
            casino.transfers.export(ask(BEN)),
            casino.transfers.bring_in(ask(BEN), SHEET),
        ):
            with pytest.raises(Refusal, match="An import is under way"):
                await attempt

    assert not (steps := between_steps(visit))
    await casino.transfers.bring_in(ask(), SHEET)
    assert set(steps) == {"stage", "import"}
    assert dict(sql(db, "SELECT user_id, free FROM accounts WHERE season_id = 2")) == IMPORTED


@pytest.mark.both_databases
async def test_a_waiting_row_is_in_its_players_copy_and_goes_with_their_erasure(
    casino, db, between_steps
):
    async def visit(steps):
        if steps.count("import") == 0 and len(steps) == 7:
            copy = json.loads(await own_copy(casino, ask(CAT)))
            assert [row["chips"] for row in copy["import_rows"]] == [700]
            await casino.privacy.erase(ask(CAT))

    between_steps(visit)
    await casino.transfers.bring_in(ask(), SHEET)
    assert rows_naming(db, CAT) == ["players"]
    assert bankrolls(db)[BEN.id] == 500


@pytest.mark.both_databases
async def test_letters_are_copied_erased_and_dropped_with_their_server(casino, db, clock):
    await an_evening(casino)
    await casino.mailbox.keep(GUILD, STRANGERS[0].user_id, Welcome(100))
    letter, *_ = json.loads(await own_copy(casino, ask(BEN)))["mail"]
    assert (letter["user_id"], json.loads(letter["notice"])["kind"]) == (BEN.id, "welcome")
    await casino.privacy.erase(ask(BEN))
    assert rows_naming(db, BEN) == ["players"]
    assert "mail" in rows_naming(db, ANA)

    await casino.seasons.reset_server(ask(), 1)
    sql(db, "DELETE FROM tables")  # As when its message has been dealt with.
    await casino.upkeep.note_guilds([GUILD], present=False)
    clock.now += 31 * DAY
    await casino.upkeep.run(NO_BACKUPS)
    assert sql(db, "SELECT id FROM mail UNION SELECT id FROM guilds") == []


async def test_an_admin_who_loses_the_role_while_it_is_staged_imports_nothing(
    casino, db, between_steps
):
    await casino.configuring.set(ask(), "manager_role", str(role := 10**17))

    async def visit(steps):
        if len(steps) == 3:
            await casino.configuring.set(ask(), "manager_role", str(role + 1))

    between_steps(visit)
    manager = ask(BEN, admin=False)._replace(role_ids=frozenset({role}))
    with pytest.raises(Refusal, match="Manage Server"):
        await casino.transfers.bring_in(manager, SHEET)
    assert sql(db, "SELECT 1 FROM accounts UNION SELECT 1 FROM import_rows") == []
    sql(db, "INSERT INTO import_rows VALUES (1, 2, '', 3)")
    assert await casino.check() == [
        "server 1: 1 imported balances are waiting, but no import is under way"
    ]


async def test_a_job_that_meets_a_locked_database_says_so_and_finishes_by_itself(
    casino, db, between_steps
):
    with closing(sqlite3.connect(db, isolation_level=None)) as other:

        async def visit(steps):
            if steps.count("import") == 2:
                other.execute("BEGIN IMMEDIATE")

        between_steps(visit)
        assert not (await casino.transfers.bring_in(ask(), SHEET)).finished
        assert len(bankrolls(db)) == 2
    await jobs_end(db)
    assert bankrolls(db) == IMPORTED


@pytest.mark.parametrize("bot_returns", [False, True])
@pytest.mark.both_databases
async def test_a_left_servers_long_history_goes_in_small_steps(
    casino, db, clock, monkeypatch, bot_returns
):
    monkeypatch.setattr(jobs, "STEP", 10)
    await asyncio.gather(*(casino.play(ask(BEN), Poker(), Amount(1)) for _ in range(45)))
    await casino.upkeep.note_guilds([GUILD], present=False)

    sizes = [46]
    while await casino._ledger.store.edit(lambda editor: editor.drop_guild(clock.now)):
        assert await casino.check() == []
        sizes += sql(db, "SELECT count(*) FROM ledger")[0]
        await casino.upkeep.note_guilds([GUILD], present=bot_returns)
    assert sorted(set(sizes)) == [0, 6, 16, 26, 36, 46]
    assert rows_naming(db, BEN) == []
    assert sql(db, "SELECT count(*) FROM guilds") == [(bot_returns,)]


async def test_heavy_jobs_are_limited_and_leave_every_reader_free(casino, monkeypatch):
    await an_evening(casino)
    reading, go_on, pages = asyncio.Semaphore(0), asyncio.Event(), SqliteRecords.movement_pages

    async def slow_pages(*arguments):
        async for page in pages(*arguments):
            reading.release()
            await go_on.wait()
            yield page

    monkeypatch.setattr(SqliteRecords, "movement_pages", slow_pages)
    people = [Person(n, f"p{n}") for n in range(1, MAX_AT_ONCE + 1)]
    await asyncio.gather(*(casino.bank.daily(ask(person)) for person in people))
    exports = [asyncio.create_task(own_copy(casino, ask(person))) for person in people]
    try:
        async with asyncio.timeout(20):
            for _ in people:
                await reading.acquire()
            assert (await casino.bank.status(ask(guild=GUILD + 2))).account.free == 100
            for person, why in ((people[0], "You already have"), (ANA, "4 exports, erasures")):
                for attempt in (
                    own_copy(casino, ask(person, guild=GUILD + 2)),
                    casino.privacy.erase(ask(person)),
                    casino.transfers.export(ask(person)),
                    casino.transfers.bring_in(ask(person), SHEET),
                ):
                    with pytest.raises(Refusal, match=why):
                        await attempt
    finally:
        go_on.set()
        await asyncio.gather(*exports)
    await casino.privacy.erase(ask(people[0]))


async def test_a_copy_is_one_file_then_compressed_then_split_then_refused(casino, db, monkeypatch):
    await casino.admin.adjust(ask(), BEN, Adjustment("=", 1000))
    await asyncio.gather(*(casino.play(ask(BEN), Poker(), Amount(1)) for _ in range(150)))
    text = await own_copy(casino, ask(BEN))
    whole = json.loads(text)
    assert text.decode() == json.dumps(whole, indent=1, ensure_ascii=False)
    assert [row["round_id"] for row in whole["ledger"]] == [*range(150, 0, -1), None, None]

    async def files(limit):
        async with casino.privacy.copy(ask(BEN), limit) as copy:
            found = dict([await copy.file(index) for index in range(len(copy))])
        assert max(map(len, found.values())) <= limit
        return found

    assert await files(len(text)) == {"bubkiss-data.json": text}
    assert gzip.decompress((await files(len(text) - 1))["bubkiss-data.json.gz"]) == text
    parts = await files(4000)
    assert next(iter(parts)) == f"bubkiss-data-1-of-{len(parts)}.json.gz"
    first, *later = (json.loads(gzip.decompress(part)) for part in parts.values())
    assert first | {"ledger": [row for p in (first, *later) for row in p["ledger"]]} == whole

    monkeypatch.setattr(copies, "MAX_FILES", len(parts) - 1)
    with pytest.raises(Refusal, match="none was sent"):
        await files(4000)
    assert json.loads(await own_copy(casino, ask(CAT)))["ledger"] == []
    assert {file.name.split("-")[0] for file in db.parent.iterdir()} == {db.name, f"{db.name}.run"}


async def test_jobs_run_in_a_database_from_the_first_release(db, clock):
    with closing(sqlite3.connect(db)) as old:
        old.executescript((Path(__file__).parents[1] / "data/format_1.sql").read_text("utf-8"))
    guild, ana = 1456074443980800022, Person(1456074443980800028, "Ana")
    async with started(db, clock) as casino:
        season = (await casino.seasons.preview_reset(ask(guild=guild))).season.id
        await casino.seasons.reset_server(ask(guild=guild), season)
        await casino.privacy.erase(ask(ana, guild))
        await casino.transfers.bring_in(ask(guild=guild), SHEET)
        assert rows_naming(db, ana) == ["players"]
        assert f"{CAT.id},,700" in await exported(casino, guild)
