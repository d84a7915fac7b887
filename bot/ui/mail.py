"""What a player is told late, in private."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from bot.ui import contest, front_door, hands, players, shop, solo
from bot.ui.looks import Looks
from bot.ui.message import GOLD, PUSH, Button, Card, Message, card
from bot.ui.results import bankroll_lines, chip_lines, points_verdict, round_footer, verdict
from data.rows import Letter
from engine.games.catalogue import GAMES
from engine.games.kinds.terms import Why
from engine.ledger import notices
from engine.words.text import NOTHING, Channel, Chips, Command, Moment, Text

PER_MESSAGE = 4  # A letter has at most two cards, and a message at most ten.


def _table_result(told: notices.TableResult) -> Card:
    share, game = told.share, GAMES[told.game]
    lines = [Text("At the table: {headline}", headline=told.headline)]
    if share.place:
        lines = []  # Their note has the place.
    lines += [*hands.middle(told.game, told.cards), *hands.own_lines(share)]
    title, colour = points_verdict(share.points)
    if game.for_chips:
        title, colour = verdict(share.stake, share.payout)
        net = share.payout - share.stake - told.excess
        lines += chip_lines(net, told.excess, told.free, told.held)
    if share.place and share.payout == share.stake:
        title, colour = Text("You finished {place}.", place=share.note), PUSH
        if share.winner:
            title, colour = Text("You have won!"), GOLD
    return card(title, lines, colour=colour, footer=round_footer(game.title, told.round_id))


def _why(why: Why, channel: Channel) -> Text:
    return {
        Why.LEFT: Text("You have left the table in {channel}.", channel=channel),
        Why.IDLE: Text(
            "You did not play in time, so you lost your seat in {channel}.", channel=channel
        ),
        Why.SAT_OUT: Text(
            "You sat out for too many hands, so you lost your seat in {channel}.", channel=channel
        ),
        Why.BROKE: Text("Your stack ran out, so you lost your seat in {channel}.", channel=channel),
        Why.BREAK: Text(
            "Your break has begun, so you have left the table in {channel}.", channel=channel
        ),
        Why.BANNED: Text("You were banned, so you lost your seat in {channel}.", channel=channel),
        Why.REMOVED: Text("You were removed from the game in {channel}.", channel=channel),
        Why.CLOSING: Text(
            "A bet of yours was not yet in play when the table in {channel} began to close.",
            channel=channel,
        ),
        Why.CLOSED: Text("Your seat went when the table in {channel} closed.", channel=channel),
        Why.CALLED_OFF: Text("The one in {channel} was not played to its end.", channel=channel),
        Why.STALLED: Text(
            "Play could not go on for five minutes, so the table in {channel} was played out and"
            " closed.",
            channel=channel,
        ),
    }[why]


def _seat_lost(told: notices.SeatLost) -> Card:
    lines = [_why(told.why, Channel(told.channel_id))]
    if told.returned:
        lines.append(Text("{chips} went back to your bankroll.", chips=Chips(told.returned)))
    return card(GAMES[told.game].title if told.game in GAMES else NOTHING, lines, colour=PUSH)


def _chips_moved(told: notices.ChipsMoved) -> Card:
    if told.reason == "prize" and not told.chips:
        more = Text("{champions} has the winners.", champions=Command("contest champions"))
        return card(Text("🏅 You won the week"), [more], colour=GOLD)
    title = {
        "daily": Text("You collected {chips} of daily chips", chips=Chips(told.chips)),
        "gift": Text("You gave {chips}", chips=Chips(told.chips)),
        "prize": Text("🏅 You won the week, and {chips}", chips=Chips(told.chips)),
        "rebuy": Text("You are back in"),
    }[told.reason]
    return card(title, bankroll_lines(told.free, told.held), colour=GOLD)


def _told(looks: Looks, notice: notices.Notice) -> Message:
    match notice:
        case notices.Welcome():
            return front_door.welcome(notice.starting_bankroll)
        case notices.VisitEnded(broke=True):
            return players.out_of_chips(notice.visit)
        case notices.VisitEnded():
            return Message([players.report(notice.visit, Text("Thanks for playing"))])
        case notices.SoloResult():
            return solo.missed(looks, notice)
        case notices.StoredResult():
            return solo.from_its_rows(looks, notice)
        case notices.TableResult():
            return Message([_table_result(notice)])
        case notices.SeatLost():
            return Message([_seat_lost(notice)])
        case notices.ChipsMoved():
            return Message([_chips_moved(notice)])
        case notices.RoleBought():
            return Message([shop.missed(notice)])
        case notices.RoleRefused():
            return Message([shop.refused(notice)])
        case notices.ContestResult():
            return Message([contest.missed(notice)])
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
    looks: Looks, letters: Sequence[Letter], *, late: bool
) -> Iterator[tuple[Message, list[Letter]]]:
    """Each message, with the letters that it tells. `late` ones are from before this moment."""
    for bundle in _bundles(letters):
        told = [notices.decode(letter.notice) for letter in bundle]
        parts = [_told(looks, notice) for notice in told]
        buttons: dict[Button, None] = dict.fromkeys(b for part in parts for b in part.buttons)
        content = parts[0].content
        if late and not isinstance(told[0], notices.Welcome):
            content = Text("You may have missed this, from {when}:", when=Moment(bundle[0].at))
        cards = [embed for part in parts for embed in part.cards]
        yield Message(cards, list(buttons), content, private=True), bundle
