"""A tournament's one message, from sign-up to its places and prizes."""

from collections.abc import Iterable
from itertools import groupby

from bot.ui import controls, hosted, seats
from bot.ui.boards import MEDALS
from bot.ui.message import FELT, GOLD, LOSS, PUSH, Card, Menu, Message, Picks, card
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
        embed = card(_title(view), lines, colour=FELT, footer=controls.fingerprint(view))
    return Message([embed], controls.buttons(view, view.options))


def _title(view: TableView) -> Text:
    return joined(" ", ("🏆", view.felt.title)) if view.felt.title else TITLE


def _names(view: TableView, players: Iterable[int]) -> Text:
    """Computers are only counted."""
    listed = list(players)
    names: list[object] = [seats.name(view, p, seats.Room.ONE_LINE) for p in listed if p > 0]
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
    if view.felt.title:
        lines.insert(0, joined("", (Strong(view.felt.title),)))
    rest = [share for share in shares[len(top) :] if share.player > 0]
    for stake, alike in groupby(sorted(rest, key=lambda s: s.stake), key=lambda s: s.stake):
        names = joined(", ", (_numbered(view, share) for share in alike))
        lost = Text("Lost {chips}: {names}", chips=Chips(stake), names=names)
        lines += [NOTHING, lost if stake else names]
    lines += [NOTHING, *view.felt.facts] if view.felt.facts else []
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
    host, tables, user_id, standing, options = found
    seat, buttons = hosted.whereabouts(host, user_id)
    late = (o for o in host.options if o.action == "join" and user_id not in host.seated)
    buttons += controls.buttons(host, (*late, *options))
    lines = [standing, *filter(None, [seat]), NOTHING, *host.felt.facts, NOTHING]
    if not tables:
        buttons = controls.buttons(host, (o._replace(to_host=True) for o in host.options))
        return Message([card(_title(host), [*lines, *_entrants(host)])], buttons, private=True)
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
    return Message([card(_title(host), lines, footer=footer)], buttons, private=True)


def ask_cancel(host: TableView) -> Card:
    people = counted("{n} player", "{n} players", len(host.seated))
    lines = [Text("It has {players}. Every buy-in and rebuy goes back.", players=people)]
    if host.hosted_tables:
        lines.append(Text("Play stops at once, and nobody wins a prize."))
    return card(Text("Cancel the tournament?"), lines, colour=LOSS)


def ask_finish(found: HostStatus, *, by_a_manager: bool) -> Card:
    lines = [Text("The hands in play end first. Everyone left is then placed by their stack.")]
    if len(found.tables) == 1:
        lines.append(Text("Any prizes that are left are shared by each stack's chances (ICM)."))
    if by_a_manager:
        lines.append(Text("As a manager, you end it whether or not the players agree."))
    else:
        lines.append(Text("It happens once everyone who is left has agreed."))
    return card(Text("Finish the tournament now?"), lines, colour=LOSS)


def ask_quit() -> Card:
    line = Text("Your chips leave play, and you take the lowest open place. You cannot come back.")
    return card(Text("Give up your seat?"), [line], colour=LOSS)


def pick_to_remove(host: TableView) -> Message:
    menu = Menu(("remove", host.id), (), prompt=Text("Pick a player"), picks=Picks.MEMBER)
    return Message(content=Text("Who is to be removed?"), menus=[menu], private=True)


def ask_remove(host: TableView, player: int) -> Card:
    line = Text("Their buy-in goes back.")
    if host.hosted_tables:
        line = Text("Their chips leave play, and they take the lowest open place.")
    title = Text("Remove {name}?", name=seats.name(host, player))
    return card(title, [line], colour=LOSS)


def as_it_stands(host: TableView) -> Message:
    """For whoever has just changed a tournament: what it now says."""
    resume = (o._replace(to_host=True, row=0) for o in host.options if o.action == "resume")
    buttons = controls.buttons(host, resume)
    return Message([card(_title(host), host.felt.facts)], buttons, private=True)
