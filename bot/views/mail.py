"""What a player is told late, in private."""

from collections.abc import Iterator, Sequence
from typing import assert_never

import discord

from bot.views import guide, players, solo
from bot.views.message import GOLD, PUSH, WIN, Button, Message, card
from bot.views.results import bankroll_lines, chip_lines, verdict
from bot.views.tables import middle_name
from engine import notices
from engine.games import GAMES
from engine.games.cards import spelled
from engine.games.tables.terms import Why
from engine.mailbox import Letter
from engine.text import count, moment, money

PER_MESSAGE = 4  # A letter has at most two embeds, and a message at most ten.
SEAT_LOST = {
    Why.LEFT: "You have left {table}.",
    Why.IDLE: "You did not play in time, so you lost your seat at {table}.",
    Why.SAT_OUT: "You sat out for too many hands, so you lost your seat at {table}.",
    Why.BROKE: "Your stack ran out, so you lost your seat at {table}.",
    Why.BREAK: "Your break has begun, so you have left {table}.",
    Why.CLOSING: "A bet of yours was not yet in play when {table} began to close.",
    Why.CLOSED: "Your seat went when {table} closed.",
    Why.STALLED: "Play could not go on for five minutes, so {table} was played out and closed.",
}
CHIPS_MOVED = {
    "daily": "You collected {chips} of daily chips",
    "gift": "You gave {chips}",
    "rebuy": "You are back in",
}


def _table_result(told: notices.TableResult) -> discord.Embed:
    share, game = told.share, GAMES[told.game]
    lines = [f"At the table: {told.headline}"]
    if told.cards:
        lines.append(f"{middle_name(told.game)}: {spelled(told.cards)}")
    if yours := " ".join([*map(spelled, share.hands), share.note]).strip():
        lines.append(f"You: {yours}")
    if game.for_chips:
        title, colour = verdict(share.stake, share.payout)
        net = share.payout - share.stake - told.excess
        lines += chip_lines(net, told.excess, told.free, told.held)
    else:
        title, colour = f"Won {count(share.points, 'point')}", WIN if share.points else PUSH
    return card(title, lines, colour=colour, footer=f"{game.title} · Round {told.round_id}")


def _seat_lost(told: notices.SeatLost) -> discord.Embed:
    lines = [SEAT_LOST[told.why].format(table=f"the table in <#{told.channel_id}>")]
    if told.returned:
        lines.append(f"{money(told.returned)} went back to your bankroll.")
    return card(GAMES[told.game].title if told.game in GAMES else told.game, lines, colour=PUSH)


def _told(notice: notices.Notice, link: guide.Mention) -> Message:
    match notice:
        case notices.Welcome():
            return guide.welcome(notice.starting_bankroll, link)
        case notices.VisitEnded(broke=True):
            return players.out_of_chips(notice.visit)
        case notices.VisitEnded():
            return Message([players.report(notice.visit, "Thanks for playing")])
        case notices.SoloResult():
            return solo.missed(notice)
        case notices.TableResult():
            return Message([_table_result(notice)])
        case notices.SeatLost():
            return Message([_seat_lost(notice)])
        case notices.ChipsMoved():
            title = CHIPS_MOVED[notice.reason].format(chips=money(notice.chips))
            return Message([card(title, bankroll_lines(notice.free, notice.held), colour=GOLD)])
        case _:
            assert_never(notice)


def _bundles(letters: Sequence[Letter]) -> Iterator[list[Letter]]:
    """The welcome goes alone, since its button replaces the message that it is on."""
    bundle: list[Letter] = []
    for letter in letters:
        alone = isinstance(notices.decode(letter.notice), notices.Welcome)
        if bundle and (alone or len(bundle) == PER_MESSAGE):
            yield bundle
            bundle = []
        if alone:
            yield [letter]
        else:
            bundle.append(letter)
    if bundle:
        yield bundle


def messages(
    letters: Sequence[Letter], link: guide.Mention, *, late: bool
) -> Iterator[tuple[Message, list[Letter]]]:
    """Each message, with the letters that it tells. `late` ones are from before this moment."""
    for bundle in _bundles(letters):
        told = [notices.decode(letter.notice) for letter in bundle]
        parts = [_told(notice, link) for notice in told]
        buttons: dict[Button, None] = dict.fromkeys(b for part in parts for b in part.buttons)
        dated = late and not isinstance(told[0], notices.Welcome)
        content = f"You may have missed this, from {moment(bundle[0].at)}:" if dated else ""
        embeds = [embed for part in parts for embed in part.embeds]
        yield Message(embeds, list(buttons), content, private=True), bundle
