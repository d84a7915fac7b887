"""How roulette looks and reads."""

from bot.art import pictures
from bot.ui.illustrations import last_result
from bot.ui.looks import Field, Link, Look, Pitch, SoloView
from engine.games.roulette import GAME, rules
from engine.settings import Settings
from engine.words.text import NOTHING, Code, Percent, Text, either, joined

POCKET_EMOJI = {"red": "🔴", "black": "⚫", "green": "🟢"}


def _ball(number: int) -> Text:
    emoji = POCKET_EMOJI[rules.colour(number)]
    return Text("Ball: {emoji} {pocket}", emoji=emoji, pocket=rules.pocket(number))


def _lines(game: rules.Roulette, number: int) -> list[Text]:
    return [_ball(number), Text("Bet on: {spot}", spot=rules.spot_name(game.spot))]


def _page(_: Settings, link: Link) -> list[object]:
    returned, word = rules.exact_return("red"), rules.WORDS.example
    bets = {
        "red": either(map(word, ("red", "black"))),
        "low": either((joined(" ", (word("low"), "1-18")), joined(" ", (word("high"), "19-36")))),
        "1-12": either(map(Code, ("1-12", "13-24", "25-36"))),
        "0": Text("A number"),
    }
    return [
        Text("{roulette} spins a wheel of 0 to 36.", roulette=link("roulette")),
        Text(
            "**Odd is red, even is black, 0 is green**, on purpose unlike a real wheel."
            " 0 loses every bet but its own."
        ),
        NOTHING,
        *(
            Text("{bet}: **{odds}:1**", bet=bet, odds=rules.odds(spot))
            for spot, bet in bets.items()
        ),
        Text(
            "Every bet returns {exactly}, or {share}.",
            exactly=str(returned),
            share=Percent(returned),
        ),
        NOTHING,
        Text(
            "At {table}, **Red** and **Black** bet your stake, and the menu has the other bets."
            " One spin settles everyone's.",
            table=link("table roulette"),
        ),
    ]


LOOK = Look(
    game=GAME,
    icon="🎡",
    page=_page,
    draws={"roulette": lambda drawn: [_ball(drawn[0])]},
    pitches=(
        Pitch("roulette", Text("Colour or number")),
        Pitch("table roulette", Text("Together"), "👥"),
    ),
    table_pitch=Text("Several bets each, one spin"),
    solo=SoloView(
        _lines, lambda _, number: pictures.Wheel(number), rules.Roulette, lambda game: (game.spot,)
    ),
    picture=lambda view: last_result(view, lambda ending: pictures.Wheel(ending.drawn[0])),
    fields={
        "spot": Field(
            "on",
            Text("Bet on"),
            Text("red, black, low, high, 1-12, 13-24, 25-36, or 0 to 36"),
            "red",
        ),
    },
)
