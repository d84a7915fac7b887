"""A tournament's one message, from sign-up to its places and prizes."""

from collections.abc import Iterable
from itertools import groupby

from bot.ui import controls, hosted, seats
from bot.ui.boards import MEDALS
from bot.ui.message import FELT, GOLD, LOSS, PUSH, Card, Message, card
from engine.games.kinds.terms import Share
from engine.games.stored import Recap
from engine.tables.hosted_games import HostStatus
from engine.tables.view import TableView
from engine.words.text import NOTHING, Chips, Number, Strong, Text, all_of, counted, joined

TITLE = Text("🏆 Tournament")
LEADERS = 10


def message(view: TableView) -> Message:
    if view.recap:
        embed = _result(view, view.recap)
    elif view.closed:
        back = Text("Every buy-in has gone back.")
        why = view.felt.facts if view.closing else ()
        embed = card(Text("🏆 Tournament called off"), [*why, back], colour=PUSH)
    else:
        lines = [
            *view.felt.facts,
            NOTHING,
            *(_tables(view) if view.hosted_tables else _entrants(view)),
        ]
        embed = card(TITLE, lines, colour=FELT, footer=controls.fingerprint(view))
    return Message([embed], controls.buttons(view, view.options))


def _names(view: TableView, players: Iterable[int]) -> Text:
    """Computers are only counted."""
    listed = list(players)
    names: list[object] = [seats.name(view, player) for player in listed if player > 0]
    if computers := len(listed) - len(names):
        names.append(counted("{n} computer", "{n} computers", computers))
    return joined(", ", names)


def _entrants(view: TableView) -> list[Text]:
    if not (places := view.felt.places):
        return [Text("Nobody has joined yet.")]
    heading = counted("{n} entrant", "{n} entrants", len(places))
    return [joined(": ", (Strong(heading), _names(view, (place.player for place in places))))]


def _left(view: TableView) -> Text:
    left = sum(not place.out for place in view.felt.places)
    return Text("**{left} of {entrants} left**", left=left, entrants=len(view.felt.places))


def _tables(view: TableView) -> list[Text]:
    return [
        _left(view),
        *(
            joined(": ", (hosted.link(view.guild_id, table), _names(view, table.players)))
            for table in view.hosted_tables
        ),
    ]


def _result(view: TableView, recap: Recap) -> Card:
    """Everyone is named, since this is all that tells them how it ended."""
    shares = recap.ending.shares
    winners = all_of(seats.name(view, share.player) for share in shares if share.winner)
    title = counted(
        "🏆 {names} wins the tournament",
        "🏆 {names} win the tournament",
        sum(share.winner for share in shares),
        names=winners,
    )
    if sum(share.winner for share in shares) > seats.FEW:
        title = TITLE
    top = [share for share in shares if share.payout or share.place <= max(MEDALS)]
    lines = [_placed(view, recap, share) for share in top]
    rest = [share for share in shares[len(top) :] if share.player > 0]
    for stake, alike in groupby(sorted(rest, key=lambda s: s.stake), key=lambda s: s.stake):
        names = joined(", ", (_numbered(view, share) for share in alike))
        lost = Text("Lost {chips}: {names}", chips=Chips(stake), names=names)
        lines += [NOTHING, lost if stake else names]
    footer = joined(" · ", (recap.ending.headline, Text("Round {round}", round=recap.round_id)))
    return card(title, lines, colour=GOLD, footer=footer)


def _numbered(view: TableView, share: Share) -> Text:
    return Text("#{place}\u00a0{name}", place=share.place, name=seats.name(view, share.player))


def _placed(view: TableView, recap: Recap, share: Share) -> Text:
    excess = purse.excess if (purse := recap.purses.get(share.player)) else 0
    outcome = Text("lost {chips}", chips=Chips(share.stake)) if share.stake else NOTHING
    if share.payout:
        outcome = Text("prize {chips}", chips=Strong(Chips(share.payout - excess)))
    capped = Text("(paid to the cap)") if excess else NOTHING
    who = joined(" ", (MEDALS.get(share.place, "▫️"), _numbered(view, share)))
    return joined(" · ", (who, joined(" ", (outcome, capped))))


def status(found: HostStatus) -> Message:
    host, tables, user_id, standing = found
    seat, buttons = hosted.whereabouts(host, user_id)
    lines = [standing, *filter(None, [seat]), NOTHING, *host.felt.facts, NOTHING]
    if not tables:
        buttons = controls.buttons(host, (o._replace(to_host=True) for o in host.options))
        return Message([card(TITLE, [*lines, *_entrants(host)])], buttons, private=True)
    stacks = [(p.chips, p.player) for t in tables for p in t.felt.places if p.player in t.seated]
    lines.append(_left(host))
    for rank, (chips, player) in enumerate(sorted(stacks, reverse=True), start=1):
        if rank <= LEADERS or player == user_id:
            who = Text("#{place}\u00a0{name}", place=rank, name=seats.name(host, player))
            lines.append(joined(" · ", (who, Strong(Number(chips)))))
    lines += [
        NOTHING,
        joined(", ", (hosted.link(host.guild_id, table) for table in host.hosted_tables)),
    ]
    footer = Text("Stacks, without the chips that are in a pot")
    return Message([card(TITLE, lines, footer=footer)], buttons, private=True)


def ask_cancel(host: TableView) -> Card:
    people = counted("{n} player", "{n} players", len(host.seated))
    lines = [Text("It has {players}. Every buy-in and rebuy goes back.", players=people)]
    if host.hosted_tables:
        lines.append(Text("Play stops at once, and nobody wins a prize."))
    return card(Text("Cancel the tournament?"), lines, colour=LOSS)
