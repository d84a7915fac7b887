"""A table's one message. What a player needs now is lowest, next to the buttons."""

from functools import lru_cache
from weakref import WeakKeyDictionary

from bot.ui import controls, hands, home_games, hosted, panels, seats, waiting
from bot.ui.looks import Looks
from bot.ui.message import FELT, GOLD, PUSH, Card, Illustration, Message, card, pager
from bot.ui.seats import Room
from engine.games.catalogue import GAMES
from engine.games.frozen import replace
from engine.games.kinds.terms import Pace
from engine.games.stored import Recap
from engine.tables.playing import Moved
from engine.tables.view import MAX_NAMED, TableView
from engine.words.text import NOTHING, Channel, Command, Strong, Text, Verbatim, counted, joined

MOST_LINES = 9  # For the seats and the result together. Past that, the seats are summed up.
LEADERS = 2  # Of a match for points, they are listed even then.
TABLES_LISTED = 20
_results: WeakKeyDictionary[Recap, tuple[object, Text]] = WeakKeyDictionary()


def title(looks: Looks, view: TableView) -> Text:
    name = view.title or view.felt.title or GAMES[view.counts_as].title
    return _title(looks[view.counts_as].icon, name)


@lru_cache(maxsize=256)
def _title(icon: str, name: Text) -> Text:
    return joined(" ", (icon, name))


def table(looks: Looks, view: TableView) -> Message:
    buttons = controls.buttons(view, view.options)
    if own := looks[view.counts_as].message:
        message = own(view)
    elif view.solo and view.recap:
        message = hands.finished(view, view.recap)
    elif view.solo and not view.closed:
        message = hands.in_play(view, buttons)
    else:
        ledger = [home_games.final_ledger(view)] if view.ledger else []
        message = Message([_card(looks, view), *ledger], buttons)
    more = [controls.details_button(view)] if view.recap or not view.closed else []
    return replace(
        message,
        buttons=[*message.buttons, *more],
        menus=controls.menus(view),
        illustration=illustration(looks, view),
    )


def illustration(looks: Looks, view: TableView) -> Illustration | None:
    """It is made from the public view alone, so it cannot depend on a hidden card."""
    is_full = seats.is_packed(view) or view.ledger or (view.felt.notice and view.shows_result)
    has_room = view.settings.pictures and not is_full
    return looks[view.counts_as].picture(view) if has_room else None


def leaves_out(view: TableView) -> bool:
    """Whether the table is too crowded to show a player their own bet."""
    return not (view.solo or view.host or view.has_panels) and _sums_seats(view)


def details(looks: Looks, view: TableView, page: int, proof: Message) -> Message:
    """All that the table's own message has no room for, a few seats at a time."""
    shares = view.recap.ending.shares if view.recap else ()
    most = max(len(view.felt.places), len(shares))
    page = max(0, min(page, (most - 1) // MAX_NAMED))
    part = slice(page * MAX_NAMED, (page + 1) * MAX_NAMED)
    lines = [
        *view.felt.facts,
        *filter(None, [view.felt.notice]),
        *hands.middle(view.counts_as, view.felt.cards),
    ]
    lines += seats.places(view, view.felt.places[part], Room.FULL)
    cards = [] if view.closed else [card(title(looks, view), lines)]
    if recap := view.recap:
        told = hands.middle(view.counts_as, recap.ending.cards)
        told += seats.shares(view, recap, shares[part], Room.FULL)
        headline = seats.headline(view, recap, Room.FULL)
        cards.append(card(headline, told, colour=GOLD, footer=_round(recap)))
    buttons = pager(("details", view.id), page, part.stop < most)
    buttons += home_games.buttons_of_details(view)
    return replace(proof, cards=[*cards, *proof.cards], buttons=[*proof.buttons, *buttons])


def _card(looks: Looks, view: TableView) -> Card:
    recap = view.recap if view.shows_result or view.closed else None
    lines = _closed(view) if view.closed else _in_play(view)
    footer = joined(" · ", (_round(recap), NOTHING if view.closed else controls.fingerprint(view)))
    colour = GOLD if recap else PUSH if view.closed else FELT
    lines += [_result(view, recap)] if recap else []
    return card(title(looks, view), lines, colour=colour, footer=footer)


def _closed(view: TableView) -> list[Text]:
    over = Text("This table has closed, and holds no more chips.")
    gone = [place for place in seats.listed(view) if place.player not in view.seated]
    told = [] if _sums_seats(view) else seats.places(view, gone, seats.room_at(view))
    return [panels.closed(view) if view.own_chips else over, *told]


def _in_play(view: TableView) -> list[Text]:
    felt, listed = view.felt, seats.listed(view)
    if _sums_seats(view):
        leaders = () if GAMES[view.counts_as].for_chips else felt.places[:LEADERS]
        seated = seats.places(view, leaders, Room.ONE_LINE) + seats.places_summed(view, felt.places)
    else:
        seated = seats.places(view, listed, seats.room_at(view))
    nobody = [] if felt.places else [Text("Nobody is seated yet.")]
    if view.hand_in_play:  # The pot and the board go by the price.
        middle = hands.middle(view.counts_as, felt.cards)
        return [*seated, *_facts(view), *middle, *waiting.lines(view)]
    return [*_facts(view), *filter(None, [felt.notice]), *seated, *nobody, *waiting.lines(view)]


def _facts(view: TableView) -> tuple[Text, ...]:
    """A game gives them with the most needed first. At a card table, the rest are in `details`."""
    felt = view.felt
    if not view.has_panels:
        return felt.facts
    if view.shows_result:  # A host that holds the table up says why, last.
        return felt.facts[-1:] if view.wait.pace is Pace.HELD else ()
    return felt.facts if seats.is_roomy(view) else panels.main_fact(view)


def _sums_seats(view: TableView) -> bool:
    shares = len(view.recap.ending.shares) if view.recap and view.shows_result else 0
    lines = shares if shares <= MAX_NAMED else seats.FEW + 2
    return len(listed := seats.listed(view)) > 1 and len(listed) + lines > MOST_LINES + (not shares)


def _result(view: TableView, recap: Recap) -> Text:
    """It stays under the seats while the next bets are placed, and is put together only once."""
    depends_on = (view.game, view.names, seats.room_at(view))
    if not (told := _results.get(recap)) or told[0] != depends_on:
        told = _results[recap] = (depends_on, joined("\n", _result_lines(view, recap)))
    return told[1]


def _result_lines(view: TableView, recap: Recap) -> list[Text]:
    ending = recap.ending
    lines = [joined(" ", ("🏁", Strong(seats.headline(view, recap))))]
    lines += hands.middle(view.counts_as, ending.cards)
    if len(ending.shares) > MAX_NAMED:
        return [*lines, *seats.shares_summed(view, recap)]
    return [*lines, *seats.result(view, recap, ending.shares, seats.room_at(view))]


def _round(recap: Recap | None) -> Text:
    return Text("Round {round}", round=recap.round_id) if recap else NOTHING


def standing(moved: Moved) -> Message:
    """Where a move has left its player."""
    if moved.view.host_id == moved.view.id:
        told = hosted.standing(moved.view, moved.user_id, moved.note)
        return replace(told, is_result=bool(moved.returned))
    again = controls.buttons(moved.view, moved.view.options) if moved.view.closed else []
    return Message([], again, moved.note, private=True, is_result=bool(moved.returned))


def listing(looks: Looks, views: list[TableView]) -> Message:
    def line(view: TableView) -> Text:
        link = f"https://discord.com/channels/{view.guild_id}/{view.channel_id}"
        return counted(
            "[{title}]({link}) in {channel} · {n} player",
            "[{title}]({link}) in {channel} · {n} players",
            len(view.seated),
            title=title(looks, view),
            link=Verbatim(link),
            channel=Channel(view.channel_id),
        )

    none = Text("No table is open. Start one with {table}.", table=Command("table"))
    lines = list(map(line, views[:TABLES_LISTED])) or [none]
    if (more := len(views) - TABLES_LISTED) > 0:
        lines.append(counted("…and {n} more table.", "…and {n} more tables.", more))
    return Message([card(Text("Open tables"), lines)], private=True)
