"""How the guessing games look and read."""

from collections.abc import Sequence

from bot.art import pictures
from bot.ui.illustrations import last_result
from bot.ui.looks import Field, Link, Look, Pitch, SoloView
from bot.ui.results import points
from engine.games.cards import RANKS, SUITS
from engine.games.guess import GAME, rules
from engine.games.guess.rules import Guess, Prop
from engine.games.kinds.terms import Ending
from engine.settings import Settings
from engine.words.text import NOTHING, Number, Text, joined

YOUR_GUESS = Text("Your guess")


def thrown(prop: Prop, events: Sequence[int]) -> pictures.Picture:
    if prop.kind == "card":
        return pictures.OneCard(RANKS[events[1] - 1] + SUITS[events[0] - 1])
    if prop.kind == "coin":
        return pictures.Coin(rules.SIDES[events[0] - 1])
    return pictures.Die(prop.faces, events[0])


def _last_throw(ending: Ending) -> pictures.Picture:
    kind, _, size = ending.recipe.partition(":")
    return thrown(Prop(kind, int(size or 6)), ending.drawn)


def _outcome(prop: Prop, events: Sequence[int]) -> Text:
    name = prop.name(tuple(events))
    if prop.kind == "die":
        return Text("Die of {faces}: {face}", faces=Number(prop.faces), face=name)
    return (
        Text("Coin: {side}", side=name) if prop.kind == "coin" else Text("Card: {card}", card=name)
    )


def _lines(game: Guess, events: rules.Events) -> list[Text]:
    return [
        _outcome(game.prop, events),
        Text("Your guess: {guess}", guess=game.prop.name(game.guess)),
    ]


def _revive(kind: str, size: str, *parts: str) -> Guess:
    return Guess(Prop(kind, int(size)), tuple(map(int, parts)))


def _page(_: Settings, link: Link) -> list[object]:
    [(_sides, coin)], [(_suits, suit), (_ranks, rank)] = Prop("coin").parts, Prop("card").parts
    return [
        Text("Free to play, for points. Points never turn into chips."),
        NOTHING,
        joined(" ", (link("guess coin"), points(coin))),
        Text("{die} half its faces, rounded down", die=link("guess die")),
        Text(
            "{card} {suit} for the suit, {rank} for the rank",
            card=link("guess card"),
            suit=suit,
            rank=rank,
        ),
    ]


LOOK = Look(
    game=GAME,
    icon="🔮",
    page=_page,
    draws={
        "coin": lambda drawn: [_outcome(Prop("coin"), drawn)],
        "card": lambda drawn: [_outcome(Prop("card"), drawn)],
        "die": lambda drawn: [Text("Die: {face}", face=Number(drawn[0]))],
    },
    pitches=(Pitch("guess coin", Text("Free, for points")),),
    table_pitch=Text("A match for points"),
    solo=SoloView(
        _lines,
        lambda game, events: thrown(game.prop, events),
        _revive,
        lambda game: (game.prop.kind, game.prop.faces, *game.guess),
    ),
    picture=lambda view: last_result(view, _last_throw),
    fields={
        "face": Field(
            "face", Text("Face"), Text("The face the die will land on"), title=YOUR_GUESS
        ),
        "suit": Field(
            "suit", Text("Suit"), Text("spades, clubs, diamonds or hearts"), title=YOUR_GUESS
        ),
        "rank": Field("rank", Text("Rank"), Text("1 to 13, or ace, jack, queen, king")),
    },
)
