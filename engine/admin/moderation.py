"""Against cheats: bans, and a look at whom a player's chips came from and went to."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from data.records import Line, Share
from data.rows import FOREVER, Account
from data.storage import Editor, Records
from engine.games.catalogue import GAMES
from engine.games.kinds.host import Challenge
from engine.league.evening import redraw_notices_naming
from engine.league.roles import Roles
from engine.ledger import admin_log, changes
from engine.ledger.admission import account_made_at, require_manager
from engine.ledger.changes import Change
from engine.ledger.draft import Draft
from engine.ledger.runner import Ledger
from engine.players.bank import statement_page
from engine.request import Person, Request
from engine.words.errors import Refusal

GIFT, TABLE, DUEL = ("gift", "table", "duel")
_BETWEEN_PLAYERS = {
    key: DUEL if game.host and issubclass(game.host, Challenge) else TABLE
    for key, game in GAMES.items()
    if game.for_chips and not game.against_house
}


class Flow(NamedTuple):
    """Chips that went one way between the player and one other."""

    user_id: int  # 0 for all who have had their data erased.
    name: str
    by_way: dict[str, int]

    @property
    def chips(self) -> int:
        return sum(self.by_way.values())


@dataclass(frozen=True)
class Dossier:
    name: str
    account: Account
    made_at: int  # Their Discord account.
    banned_until: int
    gained: list[Flow]  # The largest first.
    lost: list[Flow]


class Moderation:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def ban(self, request: Request, person: Person, seconds: int, reason: str = "") -> Change:
        """With 0 seconds, until it is lifted."""

        async def ban(draft: Draft, records: Editor) -> Change:
            require_manager(draft, request)
            if person.id == request.user.id:
                raise Refusal("You cannot ban yourself. A break locks you out.")
            before = changes.ban(draft.banned_until(person.id))
            until = draft.now + seconds if seconds else FOREVER
            player = draft.player(person.id)
            if player.name or not player.erased_until:  # A ban needs no name back.
                player = draft.meet(person)
            draft.book.put(player._replace(banned_until=until))
            await redraw_notices_naming(draft, records, person.id)
            (await Roles.of(draft, records, user_id=person.id)).sync_champions()
            return admin_log.record(
                draft, request, "ban", before, changes.ban(until), reason, person
            )

        return await self._ledger.write_alone_for(request, ban, person.id)

    async def unban(self, request: Request, person: Person, reason: str = "") -> Change:
        async def unban(draft: Draft, records: Editor) -> Change:
            require_manager(draft, request)
            if not (until := draft.banned_until(person.id)):
                raise Refusal("They are not banned.")
            draft.book.put(draft.player(person.id)._replace(banned_until=0))
            await redraw_notices_naming(draft, records, person.id)
            (await Roles.of(draft, records, user_id=person.id)).sync_champions()
            return admin_log.record(
                draft, request, "unban", changes.ban(until), changes.ban(0), reason, person
            )

        return await self._ledger.write_alone_for(request, unban, person.id)

    async def dossier(self, request: Request, user_id: int) -> Dossier:
        """For this season, as far back as its history is kept."""
        async with self._ledger.read_for(request, user_id, at_length=True) as (draft, records):
            require_manager(draft, request)
            gained, lost = await _flows(records, draft.season.id, user_id)
            names = await records.names(request.guild_id, {*gained, *lost} - {0})

            def largest(flows: dict[int, Counter[str]]) -> list[Flow]:
                found = (Flow(id_, names.get(id_, ""), dict(ways)) for id_, ways in flows.items())
                return sorted(found, key=lambda flow: -flow.chips)

            return Dossier(
                draft.player(user_id).name,
                draft.account(user_id),
                account_made_at(user_id),
                draft.banned_until(user_id),
                largest(gained),
                largest(lost),
            )

    async def statement(
        self, request: Request, user_id: int, page: int
    ) -> tuple[str, list[Line], bool]:
        """The player's name, a page of their past, and whether there is another."""
        async with self._ledger.read_for(request, user_id) as (draft, records):
            require_manager(draft, request)
            lines, has_more = await statement_page(records, request.guild_id, user_id, page)
            return draft.player(user_id).name, lines, has_more


async def _flows(
    records: Records, season_id: int, user_id: int
) -> tuple[dict[int, Counter[str]], dict[int, Counter[str]]]:
    gained: defaultdict[int, Counter[str]] = defaultdict(Counter)
    lost: defaultdict[int, Counter[str]] = defaultdict(Counter)

    def add(other_id: int, way: str, chips: int) -> None:
        if chips:
            (gained if chips > 0 else lost)[other_id][way] += abs(chips)

    for other_id, chips in await records.gifts_of(season_id, user_id):
        add(other_id, GIFT, chips)
    async for shares in records.rounds_with_others(season_id, user_id, _BETWEEN_PLAYERS):
        for other_id, chips in _between(shares, user_id).items():
            add(other_id, _BETWEEN_PLAYERS[shares[0].game], chips)
    return gained, lost


def _between(shares: list[Share], user_id: int) -> dict[int, int]:
    """The player's net in a round, shared out over the other side in proportion to theirs."""
    nets = {share.user_id: share.net for share in shares}
    nets[0] = -sum(nets.values())  # Whoever has been erased had the rest.
    own = nets.pop(user_id)
    others = {other_id: abs(net) for other_id, net in nets.items() if net * own < 0}
    total, sign = sum(others.values()), 1 if own > 0 else -1
    parts = {other_id: abs(own) * net // total for other_id, net in others.items()}
    if parts:
        parts[max(others, key=others.__getitem__)] += abs(own) - sum(parts.values())
    return {other_id: sign * chips for other_id, chips in parts.items()}
