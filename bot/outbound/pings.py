"""The turn ping: a message of its own for a player who is slow to move, gone when the turn is."""

import logging
import math
from contextlib import suppress

import discord

from bot.outbound.payloads import FAILURES, describe, payload, was_refused
from bot.outbound.routes import Channel, Route
from bot.outbound.table_message import Retry, TableMessage
from bot.outbound.wording import Language
from bot.views import tables
from bot.views.message import Message
from engine.text import Text, User

log = logging.getLogger(__name__)

PING_SECONDS = 5


def due_at(screen: TableMessage) -> float:
    """When there is next a ping to post or to take down, on the monotonic clock."""
    turn, (shown_turn, shown_at) = screen.turn_to_ping, screen.turn_shown
    if screen.pinging or screen.pinged_turn == turn:
        return math.inf
    if screen.ping_id:
        return screen.ping_retry.at if _can_delete(screen) else math.inf
    can_post = not screen.shut_out or screen.free_token(editing=False)
    return shown_at + PING_SECONDS if shown_turn == turn and can_post else math.inf


async def tend(screen: TableMessage, channel: Channel, language: Language) -> None:
    if screen.ping_id:
        await _take_down(screen, channel)
        return
    view, token = screen.view, screen.free_token(editing=False)
    screen.pinged_turn, screen.ping_token = screen.turn_to_ping, token
    if screen.pinged_turn is not None:
        [player] = view.wait.players
        text = Text(
            "{player}, your turn at {table}.", player=User(player), table=tables.title(view)
        )
        fields = await payload(Message(content=text), language=language)
        only_them = discord.AllowedMentions(users=[discord.Object(player)])
        with suppress(*FAILURES):  # The table itself says whose turn it is.
            screen.ping_id = await (token or channel).post(fields | {"allowed_mentions": only_them})


def _can_delete(screen: TableMessage) -> bool:
    return not screen.shut_out or bool(screen.ping_token and screen.ping_token.good)


async def _take_down(screen: TableMessage, channel: Channel) -> None:
    token, screen.ping_token = screen.ping_token, None  # A second try goes through the channel.
    route: Route = token if token and token.good else channel
    try:
        await route.delete(screen.ping_id)
    except discord.NotFound as failure:
        if route is token and failure.code != 10008:
            return
    except FAILURES as failure:
        log.warning("Table %d kept its ping (%s)", screen.view.id, describe(failure))
        screen.ping_retry.failed()
        if route is channel and was_refused(failure):
            screen.shut_out = True
        if not screen.ping_retry.exhausted:
            return
    screen.ping_id, screen.pinged_turn, screen.ping_retry = 0, None, Retry()
