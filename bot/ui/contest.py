"""The weekly contest. Its chips have no dollar sign, so that nobody takes them for a bankroll's."""

from collections.abc import Callable
from typing import Any

from bot.ui.boards import MEDALS
from bot.ui.looks import Looks, solo_view
from bot.ui.message import GOLD, LOSS, PUSH, WIN, Button, Card, Illustration, Message, card, pager
from bot.ui.results import points, round_footer
from data.records import Standing
from engine.games.catalogue import GAMES
from engine.games.kinds.solo import SoloGame
from engine.games.kinds.terms import Tone
from engine.league.contest import ContestPlay, Overview, Week
from engine.league.scoring import BEST_DAYS, CHIPS, ROUNDS, week_of
from engine.league.standings import Places
from engine.ledger.notices import ContestResult
from engine.settings import Settings
from engine.words.durations import DAY
from engine.words.text import (
    NOTHING,
    Chips,
    Code,
    Day,
    Moment,
    Name,
    Number,
    Role,
    Strong,
    Text,
    Verbatim,
    all_of,
    counted,
    joined,
)

STANDINGS = Button(Text("Standings"), ("standings",))


def rules(settings: Settings, link: Callable[[str], object]) -> list[object]:
    if not settings.contest:
        return [Text("The contest is switched off in this server.")]
    prize = Text("The champion wins {chips}.", chips=Chips(settings.contest_prize))
    role = Text("The champion wears {role}.", role=Role(settings.champion_role or 0))
    return [
        Text(
            "Each UTC day everyone gets {chips} contest chips, for up to {rounds} rounds of {play},"
            " in private. Your bankroll has no part in it.",
            chips=Number(CHIPS),
            rounds=ROUNDS,
            play=link("contest play"),
        ),
        Text("Stop whenever you like: your stack stands as you leave it."),
        NOTHING,
        Text("When the day ends you score 1, plus 1 for every stack that yours beats."),
        Text("Your best {days} days make the week, Monday to Sunday.", days=BEST_DAYS),
        *([prize] if settings.contest_prize else []),
        *([role] if settings.champion_role else []),
        NOTHING,
        joined(", ", map(link, ("contest standings", "contest champions"))),
    ]


def _card(told: ContestResult, lines: list[Text]) -> Card:
    verdict, colour = Text("➖ Push"), PUSH
    if told.net > 0:
        verdict, colour = Text("✅ Won {chips}", chips=Number(told.net)), WIN
    elif told.net < 0:
        verdict, colour = Text("❌ Lost {chips}", chips=Number(-told.net)), LOSS
    title = Text("{verdict} · {note}", verdict=verdict, note=told.note)
    game = joined(" · ", (Text("Contest"), GAMES[told.game].title))
    return card(title, lines, colour=colour, footer=round_footer(game, told.round_id))


def _stack(chips: int) -> Text:
    return Text("Contest chips: {chips}", chips=Strong(Number(chips)))


def _rest_of_day(chips: int, rounds: int, day: int) -> Text:
    when = Moment((day + 1) * DAY)
    if chips and rounds < ROUNDS:
        return counted(
            "{n} round left. Stop, and your stack stands when the day ends {when}.",
            "{n} rounds left. Stop, and your stack stands when the day ends {when}.",
            ROUNDS - rounds,
            when=when,
        )
    return Text("That is your day. It is scored {when}, and you get new chips.", when=when)


def result(looks: Looks, game: SoloGame[Any], played: ContestPlay) -> Message:
    view, outcome, stack = solo_view(looks, game.key), played.outcome, played.stack
    told, drawn = played.result, view.lines(game, outcome.detail)
    lines = [*drawn, _stack(stack.chips), _rest_of_day(stack.chips, stack.rounds, stack.day)]
    buttons = [STANDINGS]
    if stack.rounds < ROUNDS and (stake := min(played.stake, stack.chips)):
        control = ("contest", played.position, stake, game.key, *view.choices(game))
        label = Text("Play again ({stake})", stake=Number(stake))
        buttons.insert(0, Button(label, control, Tone.MAIN))
    illustration = None
    if played.settings.pictures and view.picture:
        illustration = Illustration(view.picture(game, outcome.detail), joined(". ", drawn))
    return Message(
        [_card(told, lines)], buttons, private=True, illustration=illustration, is_result=True
    )


def missed(told: ContestResult) -> Card:
    return _card(told, [_stack(told.stack)])


def _line(standing: Standing, score: object, yours: bool = False) -> Text:
    line = Text(
        "{rank} {name} · **{score}**",
        rank=Code(f"#{Number(standing.rank)}"),
        name=Name(standing.name),
        score=score,
    )
    return joined(" ", (line, MEDALS.get(standing.rank, ""), Text("← you") if yours else NOTHING))


def _listed(places: Places, score: Callable[[int], object]) -> list[Text]:
    lines = [_line(line, score(line.score), line == places.own) for line in places.top]
    if more := places.players - len(places.top):
        lines.append(counted("…and {n} more player.", "…and {n} more players.", more))
    if places.own and places.own not in places.top:
        lines.append(_line(places.own, score(places.own.score), yours=True))
    return lines


def standings(found: Overview, mention: Callable[[str], str]) -> Message:
    own, today = found.own, found.today
    ends = Moment((week_of(today) + 7) * DAY)
    lines = _listed(found.week, points) or [Text("No day of this week has been scored yet.")]
    lines += [Text("The week ends {when}.", when=ends), NOTHING]
    if yesterday := found.yesterday.own:
        lines.append(
            Text(
                "Yesterday your stack of {chips} was #{rank} of {players}.",
                chips=Number(yesterday.score),
                rank=Number(yesterday.rank),
                players=Number(found.yesterday.players),
            )
        )
    lines.append(
        counted(
            "**Today** {n} has played. Stacks are hidden until the day ends.",
            "**Today** {n} have played. Stacks are hidden until the day ends.",
            found.playing_today,
        )
    )
    if found.barred:
        lines.append(found.barred)
    elif own:
        lines += [_stack(own.chips), _rest_of_day(own.chips, own.rounds, today)]
    else:
        play = Verbatim(mention("contest play"))
        lines.append(
            Text("You have {chips} contest chips for {play}.", chips=Number(CHIPS), play=play)
        )
    footer = Text("Each player's best {days} days", days=BEST_DAYS)
    embed = card(Text("🏅 This week's contest"), lines, colour=GOLD, footer=footer)
    buttons = [Button(Text("How it works"), ("help", "contest"))]
    if offer := found.next_round:
        name = GAMES[offer.game].short or GAMES[offer.game].title
        label = Text("{game} ({stake})", game=name, stake=Number(offer.stake))
        buttons.insert(0, Button(label, ("contest", *offer), Tone.MAIN))
    return Message([embed], buttons, private=True)


def _winners(week: Week) -> Text:
    names: list[object] = [*map(Name, week.names)]
    if more := week.winners - len(names):
        names.append(counted("{n} other", "{n} others", more))
    return all_of(names)


def champions(weeks: list[Week], page: int, has_more: bool) -> Message:
    def line(week: Week) -> Text:
        prize = Chips(week.prize) if week.prize else ""
        won = joined(" · ", (Strong(_winners(week)), points(week.score), prize))
        return joined("\n", (won, Text("-# The week of {day}", day=Day(week.monday * DAY))))

    lines = [*map(line, weeks)] or [Text("There is no champion to show yet.")]
    embed = card(Text("🏅 Champions"), lines, colour=GOLD)
    return Message([embed], [*pager(("champions",), page, has_more), STANDINGS], private=True)


def day_ended(day: int, places: Places) -> Message:
    lines = [Text("The stacks of {day}:", day=Day(day * DAY)), *_listed(places, Number)]
    return Message([card(Text("🏅 The contest's day"), lines)], [STANDINGS])


def week_ended(week: Week, places: Places) -> Message:
    title = counted(
        "🏅 {names} wins the week", "🏅 {names} win the week", week.winners, names=_winners(week)
    )
    lines = [Text("The week of {day}:", day=Day(week.monday * DAY)), *_listed(places, points)]
    if week.winners > 2:  # A title holds 256 characters.
        title = counted("🏅 {n} player wins the week", "🏅 {n} players win the week", week.winners)
    if week.prize:
        lines.append(Text("Prize: {chips}", chips=Chips(week.prize)))
    return Message([card(title, lines, colour=GOLD)], [STANDINGS])
