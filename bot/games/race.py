"""How the race looks and reads."""

from bot.art.pictures import Track
from bot.ui.illustrations import last_result
from bot.ui.looks import Field, Link, Look, Pitch
from bot.ui.message import Illustration
from engine.games.race import CHANCES, FINISH, GAME, RETURN, RUNNING, odds_words, winner_words
from engine.settings import Settings
from engine.tables.view import TableView
from engine.words.text import NOTHING, Percent, Text


def _picture(view: TableView) -> Illustration | None:
    track = Track(view.felt.numbers, FINISH)
    if view.wait == RUNNING:
        return None if view.closed else Illustration(track, view.wait.what)
    return last_result(view, lambda _: track)


def _page(_: Settings, link: Link) -> list[object]:
    return [
        Text("{race} runs six runners, for up to 25 to bet on.", race=link("table race")),
        Text("Press a runner to back it with your stake, then press **Ready**."),
        NOTHING,
        *(
            Text(
                "Runner {number} wins {chances} in {races}, and pays **{odds}**",
                number=runner,
                chances=chances,
                races=sum(CHANCES.values()),
                odds=odds_words(runner),
            )
            for runner, chances in CHANCES.items()
        ),
        Text("A payout includes the stake, and is rounded down."),
        Text("Return to player: {share}", share=Percent(RETURN)),
    ]


LOOK = Look(
    game=GAME,
    icon="🏇",
    page=_page,
    draws={"race": lambda drawn: [winner_words(drawn[0])]},
    pitches=(Pitch("table race", Text("Back a runner")),),
    table_pitch=Text("Back one of six runners"),
    picture=_picture,
    fields={"runner": Field("on", Text("Runner"), Text("1 to {last}", last=len(CHANCES)))},
)
