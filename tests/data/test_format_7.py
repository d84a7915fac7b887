"""A league that SQLite's format 7, or PostgreSQL's format 1, stored in mid-play goes on.

Both files hold one story, played on the simulated Discord by the release that wrote those formats.
It stops at noon on Wednesday 7 January 2026. The figures here are what that release showed.
"""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

import asyncpg
import pytest

from data.rows import FOREVER
from engine.casino import Casino
from engine.database import Address
from engine.fairness.entropy import SeededEntropy
from engine.fairness.proofs import verify
from engine.games.cards import faces
from engine.games.kinds.terms import Move, Pace, is_computer
from engine.games.slots import Slots
from engine.ledger.notices import SyncRole, Welcome, decode
from engine.request import Person
from engine.words.amounts import Amount
from engine.words.errors import Refusal
from engine.words.phrases import from_row
from tests import house
from tests.house import exported, sql

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("no_logged_errors")]

NOW, DAY = 1_767_787_225, 86_400
MONDAY = 20_458  # Of the week under way.
GUILD, CHANNEL = 1456074443980800029, 1456074443980800032
NEWS, LOG = 1456074443980800035, 1456074443980800036
CHAMPION, PATRON, VIP = 1456074443980800041, 1456074443980800042, 1456074443980800043
ADMIN = Person(1456074443980800034, "Admin")
NAMES = "Ana Ben Cat Dee Eve Fay Gus Hal Ivy Jon Kim Lee Max Ned"
PEOPLE = [Person(1456074443980800044 + n, name) for n, name in enumerate(NAMES.split())]
ANA, BEN, CAT, DEE, EVE, FAY, GUS, HAL, IVY, JON, KIM, LEE, MAX, NED = PEOPLE
BY_ID = {person.id: person for person in PEOPLE}
# Computers play only in a free tournament, so a second one has the buy-ins.
CASH, FREE, FREE_TABLE, PAID, PAID_TABLE, DUEL, DUEL_TABLE, BLACKJACK = range(4, 12)
PROMISED = {  # How the hashes of the secret, the next one and the next solo hand's begin.
    ANA: ("45d87b9275111936", "9b3c8fe72e519807", "9d144b53815b73e7"),
    BEN: ("050709a3b38aca06", "0d8d1adb6d0c7cd3", "ef17f0a71279bdfd"),
    CAT: ("f88b79b17413288f", "fee0cf6eb2386b4c", "1da6e0493e0c0c49"),
    DEE: ("1663768bf53ccc54", "a4f9a202f94294cb", "8c370bd15c2a4d29"),
    EVE: ("435ca87bcbe6fde3", "c6d42650b0748685", "4362b8aacfb59693"),
    FAY: ("056eaed2c0bcbe9a", "cc33f411ef3f48cc", "5d9beecabefeaf9d"),
    GUS: ("0e9f507d51fed302", "a2f37a0ebe754b7c", "bf3cced25249cf12"),
    HAL: ("5bcaf069c74b93bd", "f27ddf90a7812617", "4f229f5878f8c60f"),
    IVY: ("b9fd20c89c4d8eab", "5b1628ffca7892b4", "47b4038f832281da"),
    JON: ("da4c95a1c9e8cc3b", "cda575da2f50f105", "d338a8653a36da2b"),
    MAX: ("fc4c6ea5a61ffca4", "724fc43e5be360b3", "3c9ec369ce0f92ae"),
    NED: ("aa47516ea9ec0997", "d0e3436e362ddd75", "94a2525ac4a1be74"),
}


def write_format_7(path):
    with closing(sqlite3.connect(path)) as old:
        old.executescript(Path(__file__).with_name("format_7.sql").read_text(encoding="utf-8"))


async def write_postgres_format_1(address):
    """Into an empty database."""
    script = Path(__file__).with_name("postgres_format_1.sql").read_text(encoding="utf-8")
    old = await asyncpg.connect(address.url)
    try:
        await old.execute(script)
    finally:
        await old.close()


async def write_league(db):
    """Whichever of the two suits this database."""
    if isinstance(db, Address):
        await write_postgres_format_1(db)
    else:
        write_format_7(db)


@pytest.fixture
async def casino(db, clock):
    await write_league(db)
    clock.now = NOW
    casino = await Casino.open(db, clock=clock, entropy=SeededEntropy(1))
    try:
        yield casino
        assert await casino.check() == []
    finally:
        await casino.close()


def ask(person):
    return house.ask(person, GUILD, CHANNEL, admin=person == ADMIN)


async def chips(casino, *people):
    """Free and held, by name."""
    accounts = {p.name: (await casino.bank.status(ask(p))).account for p in people}
    return {name: (account.free, account.held) for name, account in accounts.items()}


def lines(places):
    return [(line.rank, line.name, line.score) for line in places.top]


async def champions(casino):
    weeks, _ = await casino.contest.champions(ask(ANA))
    return [(week.monday, week.names, week.score, week.prize) for week in weeks]


async def roles_due(casino):
    return {
        (person, role)
        for person in (ANA, BEN, CAT)
        for role in (CHAMPION, PATRON, VIP)
        if (await casino.granting.owed(GUILD, (person.id, role))).due
    }


async def play_out(casino, table_id, *labels):
    """To its close. People press the first of these buttons that they have, and all else waits."""
    await casino.running.stop()  # So that only this loop runs the clock out.
    for _ in range(1000):
        view = await casino.tables.find(ask(ADMIN), table_id)
        if view is None or view.closed:
            return
        person = BY_ID.get(next(iter(view.wait.players), None))
        enabled = [option for option in view.options if option.enabled]
        offered = [o for label in labels for o in enabled if str(o.label).startswith(label)]
        if person and offered:
            move = Move(offered[0].action, words=(offered[0].word,))
            await casino.tables.move(ask(person), table_id, move, view.turn)
        elif view.wait.pace is Pace.HELD:  # For a rebuy, which nobody takes.
            await house.run_out_the_clock(casino, view.host_id, GUILD)
        else:
            await house.run_out_the_clock(casino, table_id, GUILD)
    pytest.fail(f"table {table_id} never closed")


async def test_the_bankrolls_and_the_settings_are_as_they_were_left(casino):
    assert await casino.check() == []
    assert await chips(casino, *(person for person in PEOPLE if person != KIM)) == {
        "Ana": (522, 0),
        "Ben": (295, 0),
        "Cat": (220, 0),
        "Dee": (155, 40),
        "Eve": (165, 40),
        "Fay": (100, 99),
        "Gus": (140, 61),
        "Hal": (185, 15),
        "Ivy": (195, 0),
        "Jon": (200, 0),
        "Lee": (190, 0),
        "Max": (180, 20),
        "Ned": (180, 20),
    }
    assert f"{ANA.id},Ana,522,0,4,6,3,3,0,-3" in await exported(casino, GUILD)
    settings = await casino.settings(ask(ANA))
    assert (settings.announce_channel, settings.log_channel) == (NEWS, LOG)
    assert (settings.champion_role, settings.contest_prize) == (CHAMPION, 500)
    assert (settings.starting_bankroll, settings.contest) == (200, True)


async def test_a_history_still_reads_and_its_rounds_still_verify(casino):
    first, more = await casino.bank.statement(ask(ANA))
    gift = first[0]
    assert (gift.movement.entry.free, gift.other_name, gift.bankroll, more) == (
        -25,
        "Ben",
        522,
        True,
    )
    told = []
    for round_id in range(19, 27):
        record = await casino.fair.record(ask(ANA), round_id)
        [(name, result)] = record.results
        told.append((name, record.game, result.payout - result.stake, result.points))
        proof = await casino.fair.proof(ask(ANA), round_id)
        assert verify(proof) == (proof.hash, proof.drawn)
    assert told == [
        ("Ana", "poker", 10, 0),
        ("Ana", "craps", -10, 0),
        ("Ana", "roulette", 10, 0),
        ("Ana", "slots", -5, 0),
        ("Ana", "guess", 0, 1),
        ("Ana", "guess", 0, 3),
        ("Ana", "hilo", 2, 0),
        ("Ana", "blackjack", -10, 0),
    ]


async def test_the_admin_log_still_reads_and_new_rows_follow_the_old(casino):
    await casino.configuring.set(ask(ADMIN), "daily", "50")
    log = [line for page in (0, 1) for line in (await casino.admin_log.page(ask(ADMIN), page))[0]]
    assert [(line.entry.action, line.target, line.entry.reason) for line in log[:4]] == [
        ("set daily", "", ""),
        ("ban", "Ivy", "Spare accounts"),
        ("adjust", "Cat", "Quiz night"),
        ("shop add", "", ""),
    ]
    before, after = (str(from_row(side)) for side in (log[2].entry.before, log[2].entry.after))
    assert (log[2].admin, before, after) == ("Admin", "$200", "$250")
    assert (len(log), log[-1].entry.action) == (10, "set log_channel")
    assert (await casino.play(ask(BEN), Slots())).result.round_id > 32


async def test_every_promised_hash_is_kept(casino):
    shown = {person: await casino.fair.show(ask(person)) for person in PROMISED}
    assert {
        person: (batch.hash[:16], batch.next_hash[:16], batch.hand_hash[:16])
        for person, batch in shown.items()
    } == PROMISED
    assert (shown[ANA].seed, shown[ANA].used, shown[BEN].used) == ("lucky", 0, 4)

    played = await casino.play(ask(BEN), Slots())
    assert (await casino.fair.reveal(ask(BEN))).hash == shown[BEN].next_hash
    proof = await casino.fair.proof(ask(BEN), played.result.round_id)
    assert (verify(proof)[0], proof.counter) == (shown[BEN].hash, 4)


async def test_the_contest_stands_as_it_did(casino):
    standings = await casino.contest.standings(ask(ANA))
    assert lines(standings.week) == [(1, "Cat", 7), (2, "Ben", 4), (2, "Dee", 4), (4, "Ana", 3)]
    assert lines(standings.yesterday) == [
        (1, "Cat", 1400),
        (2, "Dee", 1250),
        (3, "Ana", 1020),
        (3, "Ben", 1020),
    ]
    assert (standings.playing_today, standings.own.chips, standings.own.rounds) == (2, 1075, 1)
    dees = (await casino.contest.standings(ask(DEE))).own
    assert (dees.chips, dees.rounds) == (950, 2)
    assert await champions(casino) == [(MONDAY - 7, ["Ana"], 5, 500)]


async def test_a_lifted_ban_brings_back_the_days_that_were_played_before_it(casino):
    await casino.moderation.unban(ask(ADMIN), IVY)
    assert lines((await casino.contest.standings(ask(ANA))).week) == [
        (1, "Cat", 8),
        (2, "Ivy", 6),
        (3, "Ben", 5),
        (3, "Dee", 5),
        (5, "Ana", 4),
    ]


async def test_the_week_under_way_is_crowned_once_and_the_last_is_not_crowned_again(casino, clock):
    await casino.calendar.run()
    assert await chips(casino, ANA, CAT) == {"Ana": (522, 0), "Cat": (220, 0)}

    clock.now = (MONDAY + 7) * DAY
    for _ in range(2):
        await casino.calendar.run()
    _, places = await casino.contest.week_to_announce(GUILD, MONDAY)
    assert lines(places) == [(1, "Cat", 7), (2, "Ana", 5), (2, "Dee", 5), (4, "Ben", 4)]
    assert await champions(casino) == [(MONDAY, ["Cat"], 7, 500), (MONDAY - 7, ["Ana"], 5, 500)]
    assert await chips(casino, ANA, CAT) == {"Ana": (522, 0), "Cat": (720, 0)}
    assert {person for person, role in await roles_due(casino) if role == CHAMPION} == {CAT}


async def test_bought_roles_last_as_long_as_was_paid_for(casino, clock):
    anas, bens = [await casino.shop.shelf(ask(person)) for person in (ANA, BEN)]
    assert [(i.role_id, i.price, i.days) for i in anas.items] == [(VIP, 30, 7), (PATRON, 150, 0)]
    assert (anas.owned, bens.owned) == ({PATRON: FOREVER}, {VIP: 1_768_219_200})
    assert await roles_due(casino) == {(ANA, CHAMPION), (ANA, PATRON), (BEN, VIP), (CAT, VIP)}
    for person, role in ((ANA, CHAMPION), (ANA, PATRON), (BEN, VIP)):
        assert (await casino.granting.owed(GUILD, (person.id, role))).ours

    clock.now = bens.owned[VIP]
    await casino.calendar.run()
    assert await roles_due(casino) == {(CAT, CHAMPION), (ANA, PATRON), (CAT, VIP)}


async def test_a_role_that_discord_had_yet_to_give_is_still_on_its_way(casino):
    assert await casino.errands.guilds() == {GUILD}
    [errand] = await casino.errands.due(GUILD)
    assert errand.task == SyncRole(CAT.id, VIP)
    assert await casino.granting.about_to_give(GUILD, (CAT.id, VIP))
    await casino.granting.given(GUILD, (CAT.id, VIP))
    await casino.errands.done(errand.letters)
    assert await casino.errands.due(GUILD) == []
    shelf = await casino.shop.shelf(ask(CAT))
    assert (shelf.owned, shelf.free) == ({VIP: NOW + 7 * DAY}, 220)


async def test_the_ban_the_break_the_erasure_and_the_daily_still_bind(casino):
    assert (await casino.moderation.dossier(ask(ADMIN), IVY.id)).banned_until == 1_770_379_200
    assert await casino.bank.break_end(ask(JON)) == 1_768_392_000
    assert str(KIM.id) not in await exported(casino, GUILD)
    for person, why in ((IVY, "has banned you"), (JON, "on a break"), (KIM, "erased your data")):
        with pytest.raises(Refusal, match=why):
            await casino.contest.play(ask(person), Slots(), Amount(1))
    with pytest.raises(Refusal, match="today"):
        await casino.bank.daily(ask(BEN))


async def test_the_mail_that_was_waiting_arrives_once(casino):
    assert [person for person in PEOPLE if casino.mailbox.has_mail(GUILD, person.id)] == [LEE]
    letters = await casino.mailbox.collect(ask(LEE))
    welcome, spin = (decode(letter.notice) for letter in letters)
    assert welcome == Welcome(200)
    assert (spin.game, spin.choices, str(spin.note)) == ("roulette", ("black",), "23 red")
    assert (spin.result.stake, spin.result.payout, spin.free) == (10, 0, 190)
    await casino.mailbox.delivered(letters)
    assert await casino.mailbox.collect(ask(LEE)) == []


async def test_every_table_resumes_with_the_same_cards_and_the_same_player_to_act(casino):
    resumed = {}
    casino.display.on_change = lambda view: resumed.update({view.id: view})
    await casino.running.resuming.every_table()
    assert {id_: view.seal[:12] for id_, view in resumed.items() if not view.closed} == {
        CASH: "122c91a1029f",
        FREE: "7cd347ff0a4d",
        FREE_TABLE: "ed95dfd6ebb7",
        PAID: "cfcc3502be2b",
        PAID_TABLE: "3d2d5dfde804",
        DUEL: "140773bf3da0",
        DUEL_TABLE: "01aebece2584",
        BLACKJACK: "07ca1af84b2b",
    }
    for table_id, board, pot, to_act, holes in (
        (CASH, "Jc 5d 2s", 6, GUS, {FAY: "7d 6h", GUS: "Jd 4d"}),
        (FREE_TABLE, "8h 5d 8c", 500, CAT, {ANA: "5s Th", BEN: "7h Js", CAT: "Kh Qc"}),
        (PAID_TABLE, "3s Tc As", 300, NED, {MAX: "4d Qs", NED: "Ks Ts"}),
        (DUEL_TABLE, "2s 4s Qd", 300, DEE, {DEE: "Jd Qs", EVE: "7d Th"}),
    ):
        felt, wait = resumed[table_id].felt, resumed[table_id].wait
        assert (" ".join(felt.cards), felt.pot, wait.players) == (board, pot, (to_act.id,))
        for person, hole in holes.items():
            cards = faces(hole.split())
            assert f"Your cards: {cards}" in str(await casino.tables.look(ask(person), table_id))
    blackjack = resumed[BLACKJACK].felt
    assert (blackjack.cards, blackjack.places[0].hands) == (("8s", "??"), (("9c", "Ac"),))


async def test_a_hand_ends_under_the_rules_that_it_was_dealt_with(casino):
    """Gus bets the river and wins. Today Fay would muck, but then every hand was shown."""
    await casino.running.resuming.every_table()
    view = await casino.tables.find(ask(FAY), CASH)
    while view.hand_in_play:
        [up] = view.wait.players
        bets = up == GUS.id and len(view.felt.cards) == 5
        move = Move("raise", words=("2",)) if bets else Move("call")
        view = (await casino.tables.move(ask(BY_ID[up]), CASH, move, None)).view
    assert {share.player: share.hands for share in view.recap.ending.shares} == {
        FAY.id: (("7d", "6h"),),
        GUS.id: (("Jd", "4d"),),
    }
    ledger = (await casino.homes.look(ask(FAY), CASH)).ledger
    assert [(line.player, line.net) for line in ledger] == [(GUS.id, 6), (FAY.id, -6)]


async def test_the_computers_take_their_turn_again(casino):
    to_act = asyncio.Queue()
    await casino.running.resuming.every_table()
    casino.display.on_change = lambda view: view.id == FREE_TABLE and to_act.put_nowait(view.wait)
    await casino.tables.move(ask(CAT), FREE_TABLE, Move("call"), None)
    assert is_computer(*(await to_act.get()).players)
    assert (await asyncio.wait_for(to_act.get(), 20)).players == (ANA.id,)


async def test_all_that_was_in_play_is_played_to_its_end(casino):
    await casino.running.resuming.every_table()
    await play_out(casino, BLACKJACK, "Stand")
    await play_out(casino, DUEL_TABLE, "All-in", "Call")
    for person in (FAY, GUS):
        await casino.tables.move(ask(person), CASH, Move("sit"), None)
    await play_out(casino, CASH, "Check", "Call")
    await play_out(casino, FREE_TABLE, "All-in", "Call")
    await play_out(casino, PAID_TABLE, "All-in", "Call")

    assert await chips(casino, DEE, EVE, FAY, GUS, HAL, MAX, NED) == {
        "Dee": (235, 0),
        "Eve": (165, 0),
        "Fay": (195, 0),
        "Gus": (205, 0),
        "Hal": (215, 0),
        "Max": (180, 0),
        "Ned": (220, 0),
    }
    assert await casino.tables.listing(ask(HAL)) == []
    assert {held for _, held in (await chips(casino, *PEOPLE)).values()} == {0}
    for person in (ANA, BEN, CAT, MAX, NED):
        tallies = (await casino.bank.status(ask(person))).tallies
        assert "tournament" in [tally.game for tally in tallies]
    assert await casino.check() == []


@pytest.mark.both_databases
async def test_a_champion_who_was_left_without_the_role_is_due_it(db, clock):
    await write_league(db)
    sql(db, "DELETE FROM role_holders WHERE champion")
    clock.now = NOW
    await (await Casino.open(db, clock=clock)).close()
    assert sql(db, "SELECT user_id FROM role_holders WHERE champion AND check_at > 0") == [
        (ANA.id,)
    ]


async def test_a_free_tournament_that_was_counted_as_a_push_becomes_a_place(db):
    await write_league(db)
    sql(
        db,
        f"INSERT INTO rounds VALUES (900, 1, 'tournament', {NOW}, 'seats:2', '0 1', '', '', 0, 0)",
    )
    for place, who in enumerate((ANA, BEN), start=1):
        sql(db, f"INSERT INTO results VALUES (900, {who.id}, 0, 0, 0, 0, '', {place})")
        entry = f"{900 + place}, 1, {who.id}, {NOW}, 'round', 0, 0, 900, NULL"
        sql(db, f"INSERT INTO ledger VALUES ({entry})")
        tally = f"1, {who.id}, 'tournament', 0, 0, 1, 0, 0, 0, 0, {int(place == 1)}"
        sql(db, f"INSERT INTO tallies VALUES ({tally})")
    casino = await Casino.open(db, clock=lambda: NOW)
    try:
        assert await casino.check() == []
    finally:
        await casino.close()
    counts = "SELECT won, lost, pushed, best_place FROM tallies WHERE game = 'tournament'"
    assert sql(db, f"{counts} ORDER BY user_id") == [(1, 0, 0, 1), (0, 1, 0, 2)]


async def test_its_hands_count_in_the_poker_statistics(casino):
    [(series, fay)] = (await casino.poker_stats.counts(ask(FAY))).items()
    [gus] = (await casino.poker_stats.counts(ask(GUS))).values()
    assert series == ("holdem", "cash")
    assert [(row.hands, row.uncounted, row.walks, row.net) for row in (fay, gus)] == [
        (1, 0, 0, -500),
        (1, 0, 1, 500),
    ]
