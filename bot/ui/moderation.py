"""Bans, and what an admin is shown of a player."""

from collections.abc import Callable

from bot.ui.message import Button, Message, card, note
from bot.ui.results import bankroll_lines
from engine.admin.moderation import DUEL, GIFT, TABLE, Dossier, Flow
from engine.ledger import changes
from engine.ledger.changes import Change
from engine.words.text import NOTHING, Chips, Command, Moment, Name, Strong, Text, counted, joined

NAMED = 6
_WAYS: dict[str, Callable[[Chips], Text]] = {
    GIFT: lambda chips: Text("gifts {chips}", chips=chips),
    TABLE: lambda chips: Text("tables {chips}", chips=chips),
    DUEL: lambda chips: Text("duels {chips}", chips=chips),
}


def banned(change: Change) -> Message:
    line = change.line
    return note(
        Text(
            "{name} is {banned}: no play, free chips or gifts, and off the boards. Their chips"
            " stay, and a round that they are in is played out. {unban} lifts it.",
            name=Name(line.target),
            banned=change.after,
            unban=Command("admin unban"),
        )
    )


def unbanned(change: Change) -> Message:
    return note(Text("{name} can play again.", name=Name(change.line.target)))


def _flows(heading: Text, flows: list[Flow]) -> list[object]:
    def line(flow: Flow) -> Text:
        who = Name(flow.name) if flow.user_id else Text("Erased players")
        ways = (word(Chips(flow.by_way[way])) for way, word in _WAYS.items() if way in flow.by_way)
        return joined(" · ", (who, joined(", ", ways)))

    lines = [*map(line, flows[:NAMED])] or [Text("Nobody")]
    if rest := flows[NAMED:]:
        chips = Chips(sum(flow.chips for flow in rest))
        lines.append(
            counted("…and {n} other: {chips}", "…and {n} others: {chips}", len(rest), chips=chips)
        )
    return [NOTHING, Strong(heading), *lines]


def dossier(user_id: int, name: str, found: Dossier) -> Message:
    lines: list[object] = [
        *bankroll_lines(found.account.free, found.account.held),
        Text("Their Discord account was made {when}.", when=Moment(found.made_at)),
    ]
    if found.banned_until:
        lines.append(Text("They are {banned}.", banned=Strong(changes.ban(found.banned_until))))
    lines += _flows(Text("Gained from"), found.gained) + _flows(Text("Lost to"), found.lost)
    footer = Text("This season. A pot is shared out in proportion")
    history = Button(Text("History"), ("player", user_id, 0))
    return Message([card(NOTHING, lines, author=name, footer=footer)], [history], private=True)
