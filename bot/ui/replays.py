"""A hand's replay, a step at a time, and the post that shares it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bot.art.alphabet import drawable_name
from bot.art.pictures import HoldemFelt, SeatPicture, Strip
from bot.ui import replay_steps
from bot.ui.hands import middle
from bot.ui.illustrations import MAX_LABEL, spoken
from bot.ui.message import GOLD, Button, Card, Illustration, Message, card
from bot.ui.replay_steps import Result, Step
from engine.games.cards import faces
from engine.games.catalogue import GAMES
from engine.games.kinds.retold import Deed, Retold, Spot, Street
from engine.games.kinds.terms import Cards, Matchup, Tone, percent
from engine.tables.odds import Chances
from engine.tables.replays import Replayed
from engine.words.text import (
    NOTHING,
    Chips,
    Date,
    Name,
    Number,
    Strong,
    Text,
    counted,
    joined,
    shown,
)

RESULT = -1  # Stands for the first step of the result, where a replay opens.
MAX_MOVES_POSTED = 40
_PRICE = Text("≥ is the chance that a call needs")
_AMONG_KNOWN = Text("Chances among the known hands")

Known = Mapping[Matchup, Chances]


class Page(NamedTuple):
    step: Step | Result
    number: int  # From 0.
    result: int  # The number of the result's first step.
    last: int

    @property
    def matchup(self) -> Matchup | None:
        return self.step.matchup if isinstance(self.step, Step) else None


def page_of(told: Retold, number: int) -> Page:
    play = replay_steps.steps(told)
    steps: list[Step | Result] = [*play, *replay_steps.results(told)]
    number = len(play) if number < 0 else min(number, len(steps) - 1)
    return Page(steps[number], number, len(play), len(steps) - 1)


def replay(
    hand: Replayed, page: Page, known: Known, *, pictures: bool, said: Text = NOTHING
) -> Message:
    step, place = page.step, joined("/", (page.number + 1, page.last + 1))
    if isinstance(step, Result):
        shown_card, picture = _result(hand, step, place), _strip(hand, hand.told.streets[-1].board)
    else:
        chances = _by_seat(hand.told, step.spot, step.matchup, known)
        shown_card, picture = _step(hand, step, chances, place), _picture(hand, step, chances)
    buttons, illustration = _buttons(hand, page), picture if pictures else None
    return Message([shown_card], buttons, said, private=True, illustration=illustration)


def ask_to_share(hand: Replayed, number: int, asked_id: int) -> Message:
    """`Back` has the last row, where `Share` was, so that a double tap posts nothing."""
    told, post = hand.told, ("post hand", hand.round_id, number, asked_id)
    lines = [Text("Everyone in this channel will see the hand, with the cards that were shown.")]
    choices = [Button(Text("Post it"), (*post, "shown"), Tone.GO)]
    if told.own_is_hidden:
        lines.append(Text("Yours were not shown: {hole}", hole=faces(told.own)))
        choices = [
            Button(Text("Without my cards"), (*post, "shown"), Tone.GO),
            Button(Text("With my cards"), (*post, "own"), row=1),
        ]
    back = Button(Text("Back"), ("step", hand.round_id, number, "back"), row=2)
    title = Text("Share round {round}?", round=hand.round_id)
    return Message([card(title, lines)], [*choices, back], private=True)


def matchups_of_post(told: Retold) -> list[Matchup]:
    """The result says who won among the known hands on the river."""
    found = (told.matchup(street, street.start) for street in told.streets)
    return [each for each in found if each and (each.strangers or len(each.board) < 5)]


def post(hand: Replayed, sharer: str, known: Known) -> Message:
    """The whole hand, which needs no press to be read."""
    told, start = hand.told, hand.told.streets[0].start
    stacks = (joined(": ", (told.names[s], Number(start.stacks[s]))) for s in start.live)
    lines = [Text("Shared by {name}", name=Strong(Name(sharer))), shown(Date(hand.at))]
    if told.own_is_hidden:
        lines.append(Text("{name} held {hole}", name=Name(sharer), hole=faces(told.own)))
    lines += [joined("\n", (Strong(Text("Stacks")), joined(" · ", stacks))), *_play(told, known)]
    title = joined(" · ", (GAMES[hand.game].short, Text("Round {round}", round=hand.round_id)))
    has_price = any(deed.price for street in told.streets for deed in street.deeds)
    among = _AMONG_KNOWN if any(not matchup.strangers for matchup in known) else NOTHING
    cards = [
        card(title, lines, footer=joined(" · ", (among, _PRICE if has_price else NOTHING))),
        card(Text("Result"), (outcome.text for outcome in told.result), colour=GOLD),
    ]
    return Message(cards, [Button(Text("Step through it"), ("replay", hand.round_id))])


def _buttons(hand: Replayed, page: Page) -> list[Button]:
    """Each id ends in its button's name, since Discord takes no two that are the same."""

    def to_step(sign: str, name: str, number: int, *, leads: bool = False) -> Button:
        can = 0 <= number <= page.last and number != page.number
        tone = Tone.MAIN if leads else Tone.QUIET
        return Button(shown(sign), ("step", hand.round_id, number, name), tone, not can)

    def to_hand(label: Text, name: str, round_id: int) -> Button:
        return Button(label, ("step", round_id, RESULT, name), disabled=not round_id, row=1)

    in_play = page.number < page.result
    share = Button(Text("Share"), ("share hand", hand.round_id, page.number), row=2)
    return [
        to_step("⏮", "first", 0, leads=not in_play),
        to_step("◀", "back", page.number - 1),
        to_step("▶", "on", page.number + 1, leads=in_play),
        to_step("⏭", "result", page.result),
        to_hand(Text("Previous hand"), "previous", hand.previous),
        to_hand(Text("Next hand"), "next", hand.next),
        *([share] if hand.may_be_shared else []),
    ]


def _result(hand: Replayed, step: Result, place: Text) -> Card:
    told = hand.told
    own = [Text("Your cards: {hole}", hole=faces(told.own))] if told.own else []
    lines = [Date(hand.at), *own, *middle(hand.game, told.streets[-1].board)]
    title = Text("Round {round}, replayed", round=hand.round_id)
    footer = joined(" · ", (place, Text("⏮ plays it from the start")))
    return card(title, [*lines, *(each.text for each in step.outcomes)], colour=GOLD, footer=footer)


def _step(hand: Replayed, step: Step, chances: Mapping[int, Text], place: Text) -> Card:
    told, spot = hand.told, step.spot

    def seated(seat: int) -> Text:
        stack = Strong(Number(spot.stacks[seat])) if spot.stacks[seat] else Text("all-in")
        hole = faces(told.known.get(seat, ())) if step.has_hands and seat in told.known else NOTHING
        holding = joined("\N{NO-BREAK SPACE}", (hole, chances.get(seat, NOTHING)))
        head = joined(" · ", (told.names[seat], stack if step.has_stacks else NOTHING))
        return joined(
            "\n" if step.has_stacks and len(told.face_down) > 2 else " · ", (head, holding)
        )

    seats = map(seated, spot.live if step.has_stacks else told.known_at(spot))
    moves = (joined(" ", ("▸", _deed(told, deed))) for deed in step.deeds)
    against = NOTHING
    if step.matchup:
        against = _against(step.matchup) if chances else Text("Too busy for the chances just now")
    footer = (
        joined(" · ", (place, Text("Round {round}", round=hand.round_id))),
        against,
        _PRICE if any(deed.price for deed in step.deeds) else NOTHING,
    )
    title = joined(" · ", (step.street.name, _pot(told, spot)))
    lines = [*middle(hand.game, step.street.board), *seats, *moves]
    return card(title, lines, footer=joined(" · ", footer))


def _play(told: Retold, known: Known) -> Iterator[Text]:
    """Of very many moves, those in the middle are left out."""
    total, number = sum(len(street.deeds) for street in told.streets), 0
    left_out = range(MAX_MOVES_POSTED // 2, total - MAX_MOVES_POSTED // 2)
    for street in told.streets:
        numbered = list(enumerate(street.deeds, number))
        number += len(numbered)
        skipped = [n for n, _ in numbered if n in left_out]
        more = counted("…and {n} more move.", "…and {n} more moves.", len(skipped))
        moves = (
            more if n in left_out else _deed(told, deed)
            for n, deed in numbered
            if n not in left_out or n == skipped[0]
        )
        board = faces(street.board) if street.board else NOTHING
        pot = _pot(told, street.start) if street.start.pot else NOTHING
        head = joined(" · ", (joined(" ", (Strong(street.name), board)), pot))
        yield joined("\n", (head, joined(" · ", moves), _chances_on(told, street, known)))


def _chances_on(told: Retold, street: Street, known: Known) -> Text:
    matchup = told.matchup(street, street.start)
    if not (matchup and (chances := _by_seat(told, street.start, matchup, known))):
        return NOTHING
    each = (joined(": ", (told.names[seat], chance)) for seat, chance in chances.items())
    against = _against(matchup) if matchup.strangers else NOTHING
    return joined(" ", ("-#", joined(" · ", (*each, against))))


def _by_seat(told: Retold, spot: Spot, matchup: Matchup | None, known: Known) -> dict[int, Text]:
    if not (matchup and matchup in known):
        return {}
    return dict(zip(told.known_at(spot), map(percent, known[matchup]), strict=True))


def _against(matchup: Matchup) -> Text:
    if not matchup.strangers:
        return _AMONG_KNOWN
    return counted(
        "Estimate against {n} random hand", "Estimate against {n} random hands", matchup.strangers
    )


def _deed(told: Retold, deed: Deed) -> Text:
    price = Text("(≥{share})", share=percent(max(deed.price, 0.01))) if deed.price else NOTHING
    who = NOTHING if deed.seat is None else told.names[deed.seat]
    return joined(": ", (who, joined(" ", (deed.did, price))))


def _chips(told: Retold, chips: int) -> int:
    return Number(chips) if told.own_chips else Chips(chips)


def _pot(told: Retold, spot: Spot) -> Text:
    return Text("Pot: {chips}", chips=_chips(told, spot.pot)) if spot.pot else NOTHING


def _picture(hand: Replayed, step: Step, chances: Mapping[int, Text]) -> Illustration:
    told, spot, board = hand.told, step.spot, step.street.board
    if len(spot.live) != 2:
        return _strip(hand, board)
    seats = tuple(
        SeatPicture(
            _label(told, seat),
            chances.get(seat, shown(Number(spot.stacks[seat]))),
            (told.known.get(seat, told.face_down),),
        )
        for seat in spot.live
    )
    pot = shown(_chips(told, spot.pot)) if spot.pot else ""
    alt = [*middle(hand.game, board, spoken), *(spoken(*s.hands) for s in seats)]
    return Illustration(HoldemFelt(board, pot, seats), joined(". ", alt))


def _strip(hand: Replayed, board: Cards) -> Illustration:
    if not board and (own := hand.told.own):
        return Illustration(Strip(own), Text("Your cards: {hole}", hole=spoken(own)))
    alt = joined("", middle(hand.game, board, spoken)) or Text("no cards")
    return Illustration(Strip(board, 5), alt)


def _label(told: Retold, seat: int) -> Text | str:
    if isinstance(name := told.names[seat], Text):
        return name
    return drawable_name(str(name))[:MAX_LABEL] or Text("Seat {seat}", seat=seat + 1)
