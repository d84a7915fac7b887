"""How craps looks and reads."""

from bot.art import pictures
from bot.ui.illustrations import last_result
from bot.ui.looks import Field, Link, Look, Pitch, SoloView
from bot.ui.message import Illustration
from engine.games.craps import GAME, rules
from engine.settings import Settings
from engine.tables.view import TableView
from engine.words.text import NOTHING, Code, Percent, Text, joined, spaced

MAX_ROLLS_SHOWN = 60


def _lines(rolls: rules.Rolls) -> list[Text]:
    (one, other), *later = rolls
    lines = [Text("First roll: {one} + {other} = {total}", one=one, other=other, total=one + other)]
    if later:
        dice = joined(", ", (Code(spaced(roll)) for roll in later[-MAX_ROLLS_SHOWN:]))
        dice = joined(" ", ("…", dice)) if len(later) > MAX_ROLLS_SHOWN else dice
        lines += [Text("Point: {point}", point=one + other), Text("Then: {dice}", dice=dice)]
    return lines


def _last_roll(_: rules.Craps, rolls: rules.Rolls) -> pictures.Picture:
    return pictures.Dice(rolls[-1], sum(rolls[0]) if len(rolls) > 1 else None)


def _picture(view: TableView) -> Illustration | None:
    return last_result(
        view, lambda end: pictures.Dice((end.drawn[0], end.drawn[1]), view.felt.point)
    )


def _page(_: Settings, link: Link) -> list[object]:
    return [
        Text("{craps} rolls two dice and pays **1:1**.", craps=link("craps")),
        NOTHING,
        Text("First roll: 7 or 11 wins; 2, 3 or 12 loses."),
        Text("Any other total is your point: roll it again before a 7 to win."),
        Text("You win {share} of the time.", share=str(rules.win_chance())),
        Text("Return to player: {share}", share=Percent(2 * rules.win_chance())),
        NOTHING,
        Text("At {table}, a tap bets your stake:", table=link("table craps")),
        Text("**Pass** is the game above. **Don't pass** is its opposite, but a first 12 pushes."),
        Text("**Field** is on one roll: 3, 4, 9, 10 and 11 pay 1:1, 2 pays 2:1 and 12 pays 3:1."),
        Text("The shooter presses **Roll**, until they roll a seven-out, idle or leave."),
    ]


LOOK = Look(
    game=GAME,
    icon="🎲",
    page=_page,
    draws={
        "craps": lambda drawn: _lines(tuple(zip(drawn[::2], drawn[1::2], strict=True))),
        "roll": lambda drawn: [Text("Dice: {dice}", dice=spaced(drawn))],
    },
    pitches=(Pitch("craps", Text("Roll the dice")),),
    table_pitch=Text("Pass, don't pass and field"),
    solo=SoloView(lambda _, rolls: _lines(rolls), _last_roll, rules.Craps),
    picture=_picture,
    fields={
        "line": Field("on", Text("Bet on"), Text("pass, don't pass or field"), "pass"),
        "field": Field(
            "on", Text("Bet on"), Text("Only the field is open while a point is on"), "field"
        ),
    },
)
