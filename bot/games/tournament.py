"""How a tournament looks and reads."""

from bot.ui import lobby
from bot.ui.looks import Field, Link, Look, Pitch
from engine.games.tournament import GAME, options, structure
from engine.games.tournament.lobby import SPEEDS
from engine.games.tournament.table import REBUY_SECONDS
from engine.settings import Settings
from engine.words import times
from engine.words.text import NOTHING, Code, Number, Text, joined


def _page(_: Settings, link: Link) -> list[object]:
    normal, turbo = (structure.SPEEDS[name] for name in SPEEDS)
    return [
        Text(
            "{create} opens no-limit hold'em for 2 to 90. Press **Join**; its creator presses"
            " **Start**, or it starts at a set time.",
            create=link("tournament create"),
        ),
        Text(
            "Buy-ins are held until the end, and all of them are paid out. A buy-in of 0 is a free"
            " game, which may have {computers}.",
            computers=Code("computers"),
        ),
        NOTHING,
        Text("2 to 4 entrants: the winner takes all. 5 to 7: 65/35. 8 to 19: 50/30/20."),
        Text("With more, about the top sixth are paid."),
        NOTHING,
        *(
            Text(
                "{speed}: {stack} chips, and the blinds go up every {minutes} minutes.",
                speed=Code(name),
                stack=Number(speed.stack),
                minutes=speed.level_seconds // 60,
            )
            for name, speed in zip(SPEEDS, (normal, turbo), strict=True)
        ),
        Text(
            "With {rebuys}, you have {seconds} seconds to buy back in, once,"
            " in the first three levels.",
            rebuys=Code("rebuys"),
            seconds=REBUY_SECONDS,
        ),
        Text("You can still join in the first three levels. **Options** changes all of this."),
        Text(
            "Its creator can **Pause** it. A manager, or the last players together, can **Finish**"
            " it early. **My seat** lets you give yours up."
        ),
        Text("Tournament chips never touch your bankroll."),
        Text(
            "Run out of time twice running and you are away: you post your blinds and are folded,"
            " until you press **I'm back**."
        ),
        Text("{status} shows the stacks, and your seat.", status=link("tournament status")),
    ]


def _seats(drawn: list[int]) -> list[Text]:
    order = joined(" ", (entrant + 1 for entrant in drawn))
    return [Text("The draw for seats, by order of signing up: {order}", order=order)]


def _range(bounds: tuple[int, int]) -> Text:
    return Text("From {low} to {high}", low=Number(bounds[0]), high=Number(bounds[1]))


OPTIONS = {
    field.id: field
    for field in (
        Field(
            "name",
            Text("Name"),
            Text("It heads the lobby and the result"),
            title=Text("Options"),
            required=False,
            max_length=options.MAX_NAME,
        ),
        Field("stack", options.STACK, _range(options.STACKS)),
        Field("minutes", options.LEVEL, _range(options.MINUTES)),
        Field(
            "seats",
            Text("Seats a table / places paid"),
            Text("As in 6 / 3. With 0 places, the number of entrants decides"),
        ),
        Field(
            "entries",
            Text("Levels of late entry / re-entries"),
            Text("As in 3 / 1. A re-entry is a rebuy for someone who is out"),
        ),
    )
}

NIGHT = {
    field.id: field
    for field in (
        OPTIONS["name"],
        Field(
            "when",
            Text("When"),
            Text("A day and a time, by the server's time zone"),
            max_length=times.MAX_LENGTH,
        ),
        Field("price", Text("Buy-in"), Text("A new time or buy-in calls off an open lobby")),
    )
}

LOOK = Look(
    game=GAME,
    icon="🏆",
    page=_page,
    draws={"seats": _seats},
    pitches=(Pitch("tournament create", Text("A poker night")),),
    message=lobby.message,
    fields=OPTIONS | NIGHT,
)
