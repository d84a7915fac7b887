"""Exports random hands and reads them back: `python -m bench.hand_histories [HANDS] [FOLDER]`.

HANDS of them (10,000) are of the kinds that PokerKit's PokerStars parser knows, and it has to reach
the casino's stacks and pots. A tenth as many again have what it does not know: Omaha, antes,
straddles, dead blinds, short big blinds and posts ahead of the blinds. `hand_counter` reads all,
and its count has to match the casino's statistics.
The files are left in FOLDER, with each hand's final stacks as JSON, for any other parser.
"""

import asyncio
import json
import random
import sys
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import quantiles
from typing import NamedTuple
from unittest.mock import patch

from pokerkit import ChipsPushing, HandHistory

from bench import hand_counter
from data.needs import Needs
from data.rows import HandCounts, PlayedHand, Round
from engine import database
from engine.fairness.entropy import Entropy
from engine.games.cardroom import blinds, odds, record
from engine.games.cardroom.dealing import DealingTable
from engine.games.cardroom.history import CALL, FOLD, Deal, Forced, History
from engine.games.cardroom.kit import Betting
from engine.games.cardroom.rules import history_of
from engine.games.dealer import Dealer
from engine.games.kinds.counts import Mode
from engine.ledger.draft import Draft
from engine.ledger.jobs import Jobs
from engine.ledger.runner import Ledger
from engine.players.hand_histories import HandFile, HandHistories
from engine.players.poker_stats import PokerStats
from engine.request import Person, Request
from engine.tables.hand_counter import HandCounter

HANDS, FILE_BYTES, GUILD = 10_000, 10 * 2**20, 1
NAMES = (
    *("Ana", "Ana", "ana", "Ben: folds", "Cat (100 in chips)", "Seat 1: Dan", "Computer 1"),
    *("🤖 Computer_2", "a\nb\r\nc\u2028d", "x collected 5 from pot", "*** FLOP *** [As Ks Qs]"),
    *("PokerStars Hand #1:", "Dealt to Eve [As Ad]", "Жанна", "李 雷", "\u202eevil", "🎲🎲", " "),
    *("Unknown_1", 'O\'Neil, "Jr"', "Zoë #3 is the button", "नमस्ते"),
)
PEOPLE = tuple(Person(id_, name) for id_, name in enumerate(NAMES, start=1))
HERO = PEOPLE[3]
SAME = {name: name for name in ("hands", "walks", "vpip", "pfr", "three_bets", "calls")}
SAME |= {name: name for name in ("three_bet_chances", "showdowns_won")}
SAME |= {"bets": "bets_and_raises", "flops": "flops_seen", "showdowns": "showdowns_seen"}
"""Each of the casino's counts, and the counter's name for it."""
ERASED = 999  # An id that has no rows.


class Played(NamedTuple):
    secret: str
    players: tuple[int, ...]  # By seat. A computer's id is negative.
    kept: record.Record
    history: History
    host_id: int


def _deal(rng: random.Random, big: int, plain: bool) -> Deal:
    """With a button or a small blind that may be dead, and newcomers who post and may owe."""
    players = range(1, rng.randint(2, 9) + 1)
    seats = dict(zip(players, sorted(rng.sample(range(9), len(players))), strict=True))
    new, spot = [p for p in players if rng.random() < 0.1], rng.randrange(9)
    lineup = blinds.next_lineup(
        seats,
        blinds.Marks(spot, (spot + 1) % 9, (spot + 2) % 9),
        big,
        last_big=0,
        regulars=[p for p in players if p not in new],
        posting=new,
        owing=[] if plain else new[::2],
    )
    depths = (3, 30, 100) if plain else (1, 3, 30, 100)
    stacks = {p: rng.randint(1, big * rng.choice(depths)) for p in lineup.players}
    if plain:
        return Deal("holdem", tuple(stacks.values()), big, lineup.forced_bets, mucks=True)
    each, big_ante = rng.choice(((0, 0), (big // 5, 0), (0, big)))
    willing = [p for p in stacks if stacks[p] > 3 * big and rng.random() < 0.3]
    more = (*blinds.antes(lineup, each, big_ante), *blinds.straddle(lineup, willing, 2 * big))
    variant = rng.choice(("holdem", "omaha"))
    return Deal(variant, tuple(stacks.values()), big, (*lineup.forced_bets, *more), mucks=True)


def pokerkit_knows(deal: Deal) -> bool:
    """Its parser takes whatever the first two seats post for the blinds, and the rest for posts."""
    blinds_ = (Forced.SMALL_BLIND, Forced.BIG_BLIND)
    return (
        deal.variant == "holdem"
        and all(b.kind in (blinds_ if b.seat < 2 else (Forced.POST,)) for b in deal.forced_bets)
        and sum(deal.paid_for(Forced.BIG_BLIND)) == deal.big_blind
    )


def play(rng: random.Random, plain: bool) -> Played:
    big, host_id = rng.choice(((2, 0), (10, 0), (25, 0), (100, 7), (600, 7)))
    while pokerkit_knows(deal := _deal(rng, big, plain)) != plain:
        pass
    secret, seats = rng.randbytes(32).hex(), len(deal.stacks)
    deck = DealingTable.deck(Dealer(secret))
    betting, eager = Betting(deck, deal), rng.choice((0.1, 0.3))
    while (position := betting.position()).actor is not None:
        if position.raises and rng.random() < eager:
            least, most = position.raises
            betting.act(rng.choice((least, most, min(most, least + rng.randrange(3 * big)))))
        else:
            betting.act(FOLD if rng.random() < (0.55 if position.to_call else 0) else CALL)
    others = [*(p.id for p in PEOPLE if p != HERO), ERASED, -1, -2]
    players = rng.sample([HERO.id, *rng.sample(others, seats - 1)], seats)
    computers = tuple(min(0, player) for player in players)
    kept = record.Record(deal, betting.actions, computers, bool(host_id) or big == 2)
    shows = (n for n, p in enumerate(players) if 0 < p < ERASED and rng.random() < 0.03)
    history = history_of(deck, deal, position)._replace(volunteered=tuple(shows))
    return Played(secret, tuple(players), kept, history, host_id)


def play_many(hands: int, seed: int = 0) -> list[Played]:
    rng = random.Random(seed)
    return [play(rng, plain=n % 11 < 10) for n in range(hands + hands // 10)]


async def store(ledger: Ledger, played: Sequence[Played]) -> None:
    def put(some: Sequence[Played], draft: Draft) -> None:
        for person in PEOPLE:
            draft.meet(person)
        for secret, players, kept, history, host_id in some:
            id_, game, stored = draft.book.next_id(Round), kept.deal.variant, record.write(kept)
            season = draft.guild.season_id
            mode = Mode.TOURNAMENT if host_id else Mode.PRACTICE if kept.own_chips else Mode.CASH
            draft.book.append(Round(id_, season, game, draft.now, game, "", secret, "", 0, 0))
            for seat, player in enumerate(players):
                if 0 < player < ERASED:
                    row = PlayedHand(id_, player, GUILD, seat, stored, 8, host_id)
                    draft.book.put(row._replace(shown=seat in history.volunteered))
                    key = (season, player, game, mode.value, id_, draft.now)
                    draft.book.append(HandCounts(*key, pending=True, uncounted=1))

    needs = Needs(GUILD, tuple(person.id for person in PEOPLE))
    for start in range(0, len(played), 500):
        await ledger.write(needs, partial(put, played[start : start + 500]))


async def export(ledger: Ledger, file_bytes: int = FILE_BYTES) -> list[HandFile]:
    """Every file, oldest first, as by pressing `Older hands` until there are none."""
    histories, files = HandHistories(ledger, Jobs(ledger)), list[HandFile]()
    while not files or files[0].older_than:
        older_than = files[0].older_than if files else 0
        async with histories.export(Request(1, GUILD, 1, HERO), 1, file_bytes, older_than) as file:
            files.insert(0, file)
    return files


async def miscounts(ledger: Ledger, files: Sequence[HandFile]) -> list[str]:
    """Each of the casino's statistics that differs from a count of the files' text."""
    texts = (text for file in files for text in hand_counter.split(file.content.decode()))
    hands, found = list(map(hand_counter.read, texts)), []
    with patch.object(odds, "SAMPLES", 1):  # What all-ins were worth is slow, and is in no file.
        ours = await PokerStats(ledger, HandCounter(ledger)).counts(Request(1, GUILD, 1, HERO))
    kinds = {f"{mode} {game}": row for (game, mode), row in ours.items()}
    for kind in sorted(kinds.keys() | {hand.kind for hand in hands}):
        theirs, row = hand_counter.count(hand for hand in hands if hand.kind == kind), kinds[kind]
        pairs = {name: (getattr(row, name), getattr(theirs, same)) for name, same in SAME.items()}
        if abs(row.net - 1000 * theirs.big_blinds_won) > row.hands / 2:  # Each is rounded.
            pairs["net"] = (row.net, float(1000 * theirs.big_blinds_won))
        found += [f"{kind} {name}: {a} against {b}" for name, (a, b) in pairs.items() if a != b]
    return found


def _pots(awards: Iterable[tuple[int, ...]]) -> list[tuple[int, ...]]:
    return [award for award in awards if any(award)]


def faults(text: str, played: Played) -> Iterator[str]:
    """Each way in which what is read back differs from what was played."""
    history, hand = played.history, hand_counter.read(text)
    position, names = history.position, list(hand.before)
    pots = _pots(position.awards)
    if tuple(hand.before.values()) != history.deal.stacks:
        yield "the counter's starting stacks"
    if tuple(hand.after.values()) != position.stacks:
        yield "the counter's final stacks"
    if [tuple(pot[name] for name in names) for pot in hand.pots.values()][::-1] != pots:
        yield "the counter's pots"
    seen = {played.players.index(HERO.id), *history.shown}
    words = set(text.replace("[", " ").replace("]", " ").split())
    for seat, hole in enumerate(history.holes):
        if words & set(hole) != (set(hole) if seat in seen else set()):
            yield "the cards on show"
    if not pokerkit_knows(history.deal):
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            [parsed] = HandHistory.from_pokerstars(text, error_status=True)
            *_, state = parsed
    except ValueError:
        yield "PokerKit could not read it"
        return
    if parsed.players != names or parsed.hand != hand.number:
        yield "PokerKit's names"
    if tuple(state.stacks) != position.stacks:
        yield "PokerKit's final stacks"
    pushed = _pots(op.amounts for op in state.operations if isinstance(op, ChipsPushing))
    if history.showdown and pushed != pots:
        yield "PokerKit's pots"


def features(played: Played) -> set[str]:
    history, deal = played.history, played.history.deal
    has = {
        "hands": True,
        "side pots": len(history.position.awards) > 1,
        "split pots": any(sum(map(bool, award)) > 1 for award in history.position.awards),
        "mucks": bool(set(history.showdown) - set(history.shown)),
        "shown afterwards": bool(history.volunteered),
        "tournament": bool(played.host_id),
        "short big blind": sum(deal.paid_for(Forced.BIG_BLIND)) < deal.big_blind,
    }
    return {deal.variant, *(b.kind.value for b in deal.forced_bets), *filter(has.get, has)}


def _resident_mb() -> float:
    """0 where there is no /proc."""
    statm = Path("/proc/self/statm")
    return int(statm.read_text().split()[1]) * 4096 / 2**20 if statm.exists() else 0


async def _measured_export(
    played: Sequence[Played], folder: Path
) -> tuple[list[HandFile], list[str]]:
    ledger = Ledger(await database.open_storage(folder / "casino.db"), time.time, Entropy(), 128)
    try:
        await store(ledger, played)
        began, cpu, memory = time.perf_counter(), time.process_time(), [_resident_mb()]
        exporting, waits = asyncio.create_task(export(ledger)), []
        while not exporting.done():
            asleep = time.perf_counter()
            await asyncio.sleep(0.01)
            waits.append((time.perf_counter() - asleep - 0.01) * 1000)
            if len(waits) % 50 == 0:
                memory.append(_resident_mb())
        late, files = quantiles(waits, n=100), exporting.result()
        print(
            f"Exported in {time.perf_counter() - began:.0f} s ({time.process_time() - cpu:.0f} s"
            f" of CPU): {', '.join(f'{f.hands} hands in {len(f.content):,} bytes' for f in files)}"
            f"\nThe loop was late by: median {late[49]:.1f} ms, 99% {late[98]:.1f} ms,"
            f" longest {max(waits):.0f} ms\nMemory added, in MB, at each tenth of the time:",
            *(f"{memory[len(memory) * n // 10] - memory[0]:.0f}" for n in range(1, 10)),
            f"{_resident_mb() - memory[0]:.0f}",
            flush=True,
        )
        return files, await miscounts(ledger, files)
    finally:
        await ledger.store.close()


def main(hands: str = str(HANDS), keep_in: str = "") -> None:
    played = play_many(int(hands))
    with tempfile.TemporaryDirectory() as folder:
        files, miscounted = asyncio.run(_measured_export(played, Path(folder)))
    texts = [text for file in files for text in hand_counter.split(file.content.decode())]
    if keep_in:
        for file in files:
            Path(keep_in, file.name).write_bytes(file.content)
        stacks = [each.history.position.stacks for each in played]
        Path(keep_in, "stacks.json").write_text(json.dumps(stacks))
    print(*hand_counter.report(list(map(hand_counter.read, texts))), sep="\n")
    for known, readers in ((True, "PokerKit and the counter"), (False, "the counter alone")):
        some = (each for each in played if pokerkit_knows(each.history.deal) == known)
        seen = Counter(feature for each in some for feature in features(each))
        print(f"Read by {readers}: {dict(seen.most_common())}", flush=True)
    wrong = 0
    for text, each in zip(texts, played, strict=True):
        if found := list(faults(text, each)):
            wrong += 1
            print(f"Wrong: {', '.join(found)}\n{text}\n", flush=True)
    print(f"{len(texts) - wrong:,} of {len(texts):,} hands were read back the same")
    print(f"{len(miscounted)} statistics differ from the count", *miscounted, sep="\n")
    sys.exit(bool(wrong or miscounted))


if __name__ == "__main__":
    main(*sys.argv[1:])
