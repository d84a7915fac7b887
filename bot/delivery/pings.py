"""The turn ping: a message of its own for a player who is slow to move, gone when the turn is."""

import logging
import math
from contextlib import suppress

import discord

from bot.delivery.failures import FAILURES, describe, was_refused
from bot.delivery.posted_table import PostedTable
from bot.delivery.render import payload
from bot.delivery.routes import ChannelRoute, Route
from bot.delivery.tasks import Retry
from bot.games.catalogue import LOOKS
from bot.locales.language import Language
from bot.ui import tables
from bot.ui.message import Message
from engine.words.text import Text, User, joined

log = logging.getLogger(__name__)

PING_SECONDS = 5


def due_at(message: PostedTable) -> float:
    """When there is next a ping to post or to take down, on the monotonic clock."""
    turn, (shown_turn, shown_at) = message.turn_to_ping, message.turn_shown
    if message.pinging or message.pinged_turn == turn:
        return math.inf
    if message.ping_id:
        return message.ping_retry.at if _can_delete(message) else math.inf
    can_post = not message.shut_out or message.free_token(editing=False)
    return shown_at + PING_SECONDS if shown_turn == turn and can_post else math.inf


async def tend(message: PostedTable, channel: ChannelRoute, language: Language) -> None:
    if message.ping_id:
        await _take_down(message, channel)
        return
    view, token = message.view, message.free_token(editing=False)
    message.pinged_turn, message.ping_token = message.turn_to_ping, token
    if message.pinged_turn is not None:
        players = view.wait.players
        who = joined(", ", map(User, players))
        text = Text("{player}, your turn at {table}.", player=who, table=tables.title(LOOKS, view))
        fields = await payload(Message(content=text, mentions=players), language)
        with suppress(*FAILURES):  # The table itself says whose turn it is.
            message.ping_id = await (token or channel).post(fields)


def _can_delete(message: PostedTable) -> bool:
    return not message.shut_out or bool(message.ping_token and message.ping_token.good)


async def _take_down(message: PostedTable, channel: ChannelRoute) -> None:
    token, message.ping_token = message.ping_token, None  # A second try goes through the channel.
    route: Route = token if token and token.good else channel
    try:
        await route.delete(message.ping_id)
    except discord.NotFound as failure:
        if route is token and failure.code != 10008:
            return
    except FAILURES as failure:
        log.warning("Table %d kept its ping (%s)", message.view.id, describe(failure))
        message.ping_retry.failed()
        if route is channel and was_refused(failure):
            message.shut_out = True
        if not message.ping_retry.exhausted:
            return
    message.ping_id, message.pinged_turn, message.ping_retry = 0, None, Retry()
