"""`/duel`."""

import discord
from discord import app_commands

from bot.cogs.tables import TablePlay
from bot.delivery import members
from bot.delivery.answers import Answer
from bot.inbound.context import Interaction, person, request
from bot.inbound.controls import control
from bot.inbound.converters import AMOUNT_HELP, Bet, choices
from bot.ui import controls, hosted, seats
from bot.ui.looks import Link, Look, Pitch
from bot.ui.message import FELT, GOLD, PUSH, Message, card
from bot.ui.seats import Cut
from engine.games.duel import GAME, throws
from engine.games.duel.table import GAMES, Duel
from engine.games.kinds.terms import Mover
from engine.ledger.admission import NOT_A_MEMBER
from engine.request import Person
from engine.settings import Settings
from engine.tables.view import TableView
from engine.words.amounts import Amount
from engine.words.errors import Refusal
from engine.words.text import NOTHING, Code, Moment, Name, Text, User, joined


class Together(TablePlay):
    @app_commands.command()
    @app_commands.describe(
        player="Whom to challenge", amount=AMOUNT_HELP, game="What decides it: coin unless given"
    )
    @app_commands.choices(game=choices(GAMES))
    async def duel(
        self, interaction: Interaction, player: discord.User, amount: Bet, game: str = "coin"
    ) -> None:
        """Challenge a friend. The winner takes both stakes."""
        await self._challenge(interaction, person(player), amount, game)

    @control("rematch")
    async def rematch(
        self, interaction: Interaction, one: str, other: str, stake: str, game: str
    ) -> None:
        rivals = {int(one): int(other), int(other): int(one)}
        if interaction.user.id not in rivals:
            raise Refusal(Text("A rematch is for the two who played."))
        rival_id = rivals[interaction.user.id]
        if await members.look_up(interaction.guild, [rival_id]) == {}:
            raise Refusal(NOT_A_MEMBER)
        await self._challenge(interaction, rival_id, Amount(int(stake)), game)

    async def _challenge(
        self, interaction: Interaction, rival: Person | int, amount: Amount, game: str
    ) -> None:
        def build(mover: Mover, rival_id: int, record: tuple[int, int]) -> Duel:
            return Duel.issue(mover, rival_id, record, amount, game)

        self.require_channel(interaction)
        view = await self.casino.hosts.challenge(request(interaction), rival, build)
        Answer.of(interaction).at_table = True
        challenged = view.felt.places[1].player
        greeting = Text("{player}, you are challenged.", player=User(challenged))
        await self.tools.table_messages.answer_as_table(
            interaction, view, False, greeting, mentions=(challenged,)
        )


def _message(view: TableView) -> Message:
    one, other = (Name(view.names.get(place.player, "")) for place in view.felt.places)
    wins, losses = view.felt.numbers
    record = Text(
        "Their record: {one} {wins}, {other} {losses}",
        one=one,
        other=other,
        wins=wins,
        losses=losses,
    )
    record = record if wins or losses else NOTHING
    title, footer = Text("⚔️ {one} against {other}", one=one, other=other), NOTHING
    if recap := view.recap:
        title, colour = joined(" ", ("⚔️", seats.headline(view, recap))), GOLD
        lines = seats.shares(view, recap, recap.ending.shares, Cut.NOTHING)
        footer = Text("Round {round}", round=recap.round_id)
    elif view.closed:
        why = view.felt.facts if len(view.felt.facts) == 1 else [Text("It was called off.")]
        lines, colour = [*why, Text("No chips changed hands.")], PUSH
    else:
        lines, colour, footer = (
            [*view.felt.facts, _next(view, other)],
            FELT,
            controls.fingerprint(view),
        )
    embed = card(title, filter(None, [*lines, record]), colour=colour, footer=footer)
    return Message([embed], controls.buttons(view, view.options))


def _next(view: TableView, challenged: Name) -> Text:
    for table in view.hosted_tables:
        return Text("In play at {table}", table=hosted.link(view.guild_id, table))
    return Text(
        "⏳ Waiting for {name}. The challenge lapses {when}",
        name=challenged,
        when=Moment(view.deadline),
    )


def _page(_: Settings, link: Link) -> list[object]:
    return [
        Text(
            "{duel} challenges one player. Your stake is held until they press **Accept** or"
            " **Decline**, or for two minutes.",
            duel=link("duel"),
        ),
        Text("The winner takes both stakes, and a tie is played again."),
        NOTHING,
        *(joined(" ", (Code(game), rules)) for game, rules in GAMES.items()),
        NOTHING,
        Text("You can have one challenge out at a time."),
        Text(
            "Someone who declines, or does not answer, cannot be asked again for an hour,"
            " but can challenge you."
        ),
    ]


def _dice(drawn: list[int]) -> list[Text]:
    return [_sides(throws.rolled(a, b), throws.rolled(c, d)) for a, b, c, d in _groups(drawn, 4)]


def _hands(drawn: list[int]) -> list[Text]:
    return [_sides(throws.held(deal[:4]), throws.held(deal[4:])) for deal in _groups(drawn, 8)]


def _groups(drawn: list[int], size: int) -> list[tuple[int, ...]]:
    return [tuple(drawn[at : at + size]) for at in range(0, len(drawn), size)]


def _sides(one: Text, other: Text) -> Text:
    return Text("Challenger: {one} · Challenged: {other}", one=one, other=other)


LOOK = Look(
    game=GAME,
    icon="⚔️",
    page=_page,
    draws={"duel dice": _dice, "duel poker": _hands},
    pitches=(Pitch("duel", Text("Challenge a friend")),),
    message=_message,
    commands=(Together,),
)
