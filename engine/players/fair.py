"""`/fair`: a player's hashes, secrets and proofs. A secret is retired before it is told."""

from dataclasses import dataclass

from data.rows import Player, Result, Round
from engine.fairness import batches
from engine.fairness.proofs import Proof, proof_of
from engine.games.catalogue import GAMES
from engine.games.chance import fingerprint
from engine.ledger.draft import Draft
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.tables.replays import kept_hand, require_insider
from engine.tables.running import RunningTables
from engine.words.errors import Refusal
from engine.words.text import Command, Text, counted

MAX_SEED = 64


@dataclass(frozen=True)
class Batch:
    """What may be known of a player's secrets."""

    hash: str
    next_hash: str
    seed: str
    used: int
    size: int
    last_secret: str
    hand_hash: str = ""  # For their next solo hand with decisions.

    @classmethod
    def of(cls, player: Player) -> "Batch":
        hashes = fingerprint(player.secret), fingerprint(player.next_secret)
        hand = fingerprint(player.hand_secret) if player.hand_secret else ""
        return cls(
            *hashes, player.seed, player.counter, player.batch_size, player.last_secret, hand
        )


@dataclass(frozen=True)
class Record:
    """What a round was, as it was shown."""

    game: str
    at: int
    results: list[tuple[str, Result]]  # With each player's name.


def still_decides(round_: Round, owner: Player) -> bool:
    return round_.secret == owner.secret


def _not_yet(*, own: bool) -> Text:
    reveal = Command("fair reveal")
    if own:
        return Text(
            "That round's secret still decides rounds to come."
            " It can be verified once you run {reveal}.",
            reveal=reveal,
        )
    return Text(
        "That round's secret still decides rounds to come."
        " It can be verified once its player runs {reveal}.",
        reveal=reveal,
    )


class Fair:
    def __init__(self, ledger: Ledger, running: RunningTables) -> None:
        self._ledger = ledger
        self._running = running

    async def show(self, request: Request) -> Batch:
        return await self._batch(request, retire=False)

    async def reveal(self, request: Request) -> Batch:
        return await self._batch(request, retire=True)

    async def reseed(self, request: Request, seed: str) -> Batch:
        seed = " ".join(seed.split())
        if not 0 < len(seed) <= MAX_SEED or not seed.isprintable():
            raise Refusal(
                counted(
                    "A seed is 1 to {n} visible character.",
                    "A seed is 1 to {n} visible characters.",
                    MAX_SEED,
                )
            )
        return await self._batch(request, retire=True, seed=seed)

    async def proof(self, request: Request, round_id: int) -> Proof:
        async with self._ledger.read_for(request) as (_, records):
            found = await records.round_in(request.guild_id, round_id)
            hands = await records.hands_of(round_id)
        if not found:
            raise Refusal(
                "This server has no round {id}. {history} lists yours.",
                id=round_id,
                history=Command("history"),
            )
        async with self._ledger.read_for(request, found.owner_id) as (draft, _):
            if still_decides(found, draft.player(found.owner_id)):
                raise Refusal(_not_yet(own=found.owner_id == request.user.id))
        await require_insider(self._ledger, self._running.live, request, hands)
        if any(hand.shown for hand in hands) and (public_cards := GAMES[found.game].public_cards):
            await self._running.warm_up(found.game)
            drawn = public_cards(kept_hand(found, hands, self._ledger.entropy))
            found = found._replace(drawn=" ".join(map(str, drawn)))
        return proof_of(found, self._ledger.entropy)

    async def record(self, request: Request, round_id: int) -> Record | None:
        async with self._ledger.read_for(request) as (_, records):
            if not (found := await records.round_in(request.guild_id, round_id)):
                return None
            results = await records.results_of(round_id)
            names = await records.names(request.guild_id, [r.user_id for r in results])
        told = [(names.get(r.user_id, ""), r) for r in results]
        return Record(found.game, found.at, told)

    async def _batch(self, request: Request, *, retire: bool, seed: str | None = None) -> Batch:
        entropy, size = self._ledger.entropy, self._ledger.batch_size

        def change(draft: Draft) -> Batch:
            player = batches.with_secrets(draft.player(request.user.id), entropy, size)
            if retire:
                player = batches.retired(player, entropy, size)._replace(seed=seed or player.seed)
            player = player._replace(hand_secret=player.hand_secret or entropy.secret())
            draft.book.put(player)
            return Batch.of(player)

        return await self._ledger.write_for(request, change)
