"""What must hold after every kill. Each check names its violations."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from bench import payloads
from bench.crash.crowd import LEAST_SOLO_STAKE, Bet, bet
from bench.crash.shown import Shown
from bench.crash.stored import Played
from bench.process import ROOT
from bench.standin import TOKEN
from data.rows import Round
from engine.casino import Casino
from engine.database import UnusableDatabase
from engine.fairness.entropy import Entropy
from engine.fairness.proofs import proof_of, verify
from engine.fairness.recipes import in_words
from engine.games.cardroom.history import VARIANTS
from engine.games.cardroom.wording import folded, no_showdown
from engine.games.cards import faces
from engine.words.errors import Refusal
from engine.words.phrases import from_row

_OUR_FRAME = re.compile(rf'File "{re.escape(str(ROOT))}.((?:bot|engine|data)\W.+?)", line (\d+)')
COPY_WARNINGS = ("is a backup or a copy", "last ran over an hour ago")
PIECE = 16  # This many digits of a secret in the log count as a leak.


def is_solo(played: Played) -> bool:
    staked = sum(result.stake for result in played.results)
    alone = played.round.game == "blackjack" and staked >= LEAST_SOLO_STAKE
    return alone or played.round.game == "hilo" or bool(played.round.owner_id)


def lost_or_altered(seen: Iterable[Shown], stored: Mapping[int, Played]) -> Iterator[str]:
    """Every showing is compared, so of two that disagree with each other, one fails."""
    for shown in seen:
        if not (played := stored.get(shown.round_id)):
            yield f"lost: round {shown.round_id} was shown, and is not stored"
            continue
        for what, was, now in _differences(shown, played):
            yield f"altered: round {shown.round_id} showed the {what} {was}, and stores {now}"


def _differences(shown: Shown, played: Played) -> Iterator[tuple[str, object, object]]:
    round_, results = played
    draw, cards, follows_from_secret = _drawn(round_)
    gains = {(payloads.user(r.user_id)["username"], r.net + r.points) for r in results}
    if shown.copy and round_.owner_id:
        shown = shown._replace(headline="", cards=frozenset())
    elif shown.copy:
        shown = shown._replace(draw="")
    if shown.own_chips:
        shown = shown._replace(gains=frozenset(), headline="")
    places = {(payloads.user(r.user_id)["username"], r.place, r.payout) for r in results}
    if shown.places:
        if shown.places != places:
            yield "places", sorted(shown.places), sorted(places)
    elif not (shown.gains <= gains if shown.copy else shown.gains == gains):
        yield "gains", sorted(shown.gains), sorted(gains)
    if shown.draw and shown.draw != draw:
        yield "draw", shown.draw, draw
    if not shown.cards <= cards:
        yield "cards", sorted(shown.cards), draw
    if not follows_from_secret:
        yield "draw", draw, "a secret that draws otherwise"
    notes = [from_row(result.note) for result in results]
    if round_.game in VARIANTS:  # A player's note has their own hand, and the winner's heads it.
        live = [str(note).partition(" · ")[0] for note in notes if str(note) != str(folded())]
        if shown.headline and shown.headline not in (
            live if len(live) > 1 else [str(no_showdown())]
        ):
            yield "outcome", shown.headline, live
        return
    for note in notes:
        summarised = note.source and note.source[0] != "parts"  # It then has no headline in it.
        headline = shown.headline.partition(" · ")[0]
        if headline and not summarised and not f"{note!s} · ".startswith(f"{headline} · "):
            yield "outcome", shown.headline, str(note)


@cache
def _drawn(round_: Round) -> tuple[str, frozenset[str], bool]:
    numbers = [int(number) for number in round_.drawn.split()]
    words = in_words(round_.recipe, numbers)
    follows = _verifies(round_)
    return words, frozenset(faces(words.split()).split()), follows


def _verifies(round_: Round) -> bool:
    try:
        verify(proof_of(round_, Entropy()))
    except Refusal:
        return False
    return True


def doubled(asked: Counter[Bet], stored: Mapping[int, Played]) -> Iterator[str]:
    bets = Counter(
        bet(result.user_id, played.round.game, result.stake)
        for played in filter(is_solo, stored.values())
        for result in played.results
    )
    for key in bets - asked:
        user_id, game, stake = key
        yield (
            f"doubled: player {user_id} has {bets[key]} rounds of {game} at stake {stake},"
            f" and asked for {asked[key]}"
        )
    first: dict[tuple[str, int], int] = {}
    for round_, _ in stored.values():
        if (earlier := first.setdefault((round_.secret, round_.counter), round_.id)) != round_.id:
            yield f"doubled: rounds {earlier} and {round_.id} have the same secret and counter"


def untold(seen: Iterable[Shown], stored: Mapping[int, Played]) -> Iterator[str]:
    """A showing has to have a net and a draw, which `lost_or_altered` holds to the stored ones."""
    told = {shown.round_id for shown in seen if shown.gains and (shown.draw or shown.cards)}
    for round_id, played in stored.items():
        if is_solo(played) and round_id not in told:
            yield f"untold: round {round_id}, of {played.round.game}, was in no reply or letter"


def taken_for_a_copy(log: str) -> Iterator[str]:
    return (f"copy: a start said that it {words}" for words in COPY_WARNINGS if words in log)


async def unbalanced(db: Path) -> list[str]:
    try:
        casino = await Casino.open(db, upgrade=False)
    except UnusableDatabase as error:
        return [f"books: {error}"]
    try:
        return [f"books: {difference}" for difference in await casino.check()]
    finally:
        await casino.close()


def leaks(log: str, secrets: Iterable[str]) -> Iterator[str]:
    if TOKEN in log:
        yield "log: it holds the bot's token"
    if re.search(r"token-\d", log):
        yield "log: it holds an interaction's token"
    pieces = set(re.findall(rf"(?=([0-9a-f]{{{PIECE}}}))", log))
    if any(secret[:PIECE] in pieces for secret in secrets):
        yield "log: it holds a stored secret"
    for traceback in log.split("Traceback (most recent call last):\n")[1:]:
        frames, *after = re.split(r"\n(?=\S)", traceback, maxsplit=2)
        if ours := _OUR_FRAME.findall(frames):
            yield f"log: a traceback through {':'.join(ours[-1])}: {''.join(after[:1]).strip()}"
