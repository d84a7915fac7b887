"""The result of a solo round."""

from typing import TypeVar

from bot.ui.looks import Looks, draw_lines, solo_view
from bot.ui.message import Card, Illustration, Message, card
from bot.ui.players import PLAY, REBUY, report
from bot.ui.results import chip_lines, net_line, play_again, points_verdict, round_footer, verdict
from data.rows import Result
from engine.games.catalogue import GAMES
from engine.games.kinds.solo import SoloGame
from engine.ledger.notices import SoloResult, StoredResult
from engine.ledger.rounds import Played
from engine.request import Person
from engine.words.phrases import from_row
from engine.words.text import Number, Text, joined

D = TypeVar("D")


def _card(
    key: str, result: Result, note: Text, drawn: list[Text], figures: list[Text], author: str = ""
) -> Card:
    if (game := GAMES[key]).for_chips:
        headline, colour = verdict(result.stake, result.payout)
        headline = Text("{verdict} · {note}", verdict=headline, note=note)
    else:
        headline, colour = points_verdict(result.points)
        figures = [Text("Points earned: {points}", points=Number(result.points)), *figures]
    footer = round_footer(game.title, result.round_id)
    return card(headline, drawn + figures, colour=colour, author=author, footer=footer)


def _cards(told: SoloResult, drawn: list[Text], author: str) -> list[Card]:
    result = told.result
    if GAMES[told.game].for_chips:
        figures = chip_lines(result.net, result.excess, told.free, told.held)
    else:
        figures = [Text("Points: {points}", points=Number(told.points))]
    embed = _card(told.game, result, told.note, drawn, figures, author)
    return [embed, report(told.ended_visit, Text("Out of chips"))] if told.ended_visit else [embed]


def result(looks: Looks, player: Person, game: SoloGame[D], played: Played[D]) -> Message:
    view, account, stake = solo_view(looks, game.key), played.account, played.result.stake
    holdings = (account.free, account.held, account.points)
    drawn, choices = view.lines(game, played.detail), view.choices(game)
    told = SoloResult(
        game.key, choices, played.detail, played.result, *holdings, played.ended_visit, played.note
    )
    illustration = None
    if played.settings.pictures and view.picture:
        illustration = Illustration(view.picture(game, played.detail), joined(". ", drawn))
    buttons = [play_again(stake, "again", player.id, stake, game.key, *choices)]
    if account.total < played.settings.min_bet:
        buttons.insert(0, REBUY)
    elif stake and account.free < played.settings.min_bet:
        buttons.insert(0, PLAY)  # The rest of their chips are at tables, to which it leads.
    cards = _cards(told, drawn, player.name)
    return Message(cards, buttons, illustration=illustration, is_result=True, if_lost=told)


def missed(looks: Looks, told: SoloResult) -> Message:
    view = solo_view(looks, told.game)
    drawn = view.lines(view.revive(*map(str, told.choices)), told.detail)
    return Message(_cards(told, drawn, ""), [REBUY] if told.ended_visit else [])


def from_its_rows(looks: Looks, told: StoredResult) -> Message:
    result, figures = told.result, []
    if GAMES[told.game].for_chips:
        figures = [net_line(result.net)]
        if told.chips:
            figures = chip_lines(result.net, result.excess, *told.chips)
    drawn = draw_lines(looks, told.recipe, list(told.drawn))
    return Message([_card(told.game, result, from_row(result.note), drawn, figures)])
