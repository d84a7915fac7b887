"""How Omaha reads. It looks as hold'em does."""

from dataclasses import replace

from bot.games import holdem
from bot.ui.looks import Link, Pitch
from engine.games.omaha import GAME
from engine.settings import Settings
from engine.words.text import NOTHING, Text


def _page(_: Settings, link: Link) -> list[object]:
    return [
        Text("{table} opens a cash game for 2 to 9, with no rake.", table=link("table omaha")),
        Text("A tournament or a poker night can play it too. Computers do not."),
        NOTHING,
        Text(
            "You get four cards. Your hand is **exactly two** of them with **exactly three** of the"
            " five on the board, so one heart of yours makes no flush. Your panel shows which two."
        ),
        Text(
            "The largest raise is the size of the pot, counting your call. **Pot** makes it."
            " Before the flop, antes do not count."
        ),
        NOTHING,
        Text("All else is as at hold'em, which has a page of its own."),
    ]


LOOK = replace(
    holdem.LOOK,
    game=GAME,
    icon="♥️",
    page=_page,
    draws={"omaha": holdem.LOOK.draws["holdem"]},
    pitches=(Pitch("table omaha", Text("Pot-limit")),),
    table_pitch=Text("A pot-limit cash game, with four cards each"),
    fields={},
)
