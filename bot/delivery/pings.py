"""The turn ping: a message of its own for a player who is slow to move, gone when the turn is."""

import logging
import math
import time
from contextlib import suppress

import discord

from bot.delivery.failures import FAILURES, UNKNOWN_MESSAGE, describe, was_refused
from bot.delivery.posted_table import Ping, PostedTable, clock_of
from bot.delivery.render import payload
from bot.delivery.routes import Route
from bot.delivery.tasks import Retry
from bot.games.catalogue import LOOKS
from bot.locales.language import Language
from bot.ui import tables
from bot.ui.message import Message
from engine.tables.view import TableView
from engine.words.text import Text, User, counted, joined

log = logging.getLogger(__name__)

PING_SECONDS = 5
WARNING_SECONDS = 10  # Before the end of a turn that is at least twice as long.


def _wanted(message: PostedTable) -> tuple[Ping | None, float]:
    """The ping that this turn should have by now, and when that next changes."""
    view, (shown, shown_at) = message.view, message.clock_shown or (None, 0)
    if not view.wait.ping or view.closed or not shown or clock_of(shown) != clock_of(view):
        return None, math.inf
    ping_at = shown_at + (0 if view.wait.banked else PING_SECONDS)
    warn_at = shown_at + view.allowed - WARNING_SECONDS
    if view.allowed < 2 * WARNING_SECONDS:
        warn_at = math.inf
    if (now := time.monotonic()) < ping_at:
        return None, ping_at
    ping = Ping(view.turn, view.wait.banked, is_warning=now >= warn_at)
    return ping, warn_at if now < warn_at else math.inf


def due_at(message: PostedTable) -> float:
    """When there is next a ping to post or to take down, on the monotonic clock."""
    if message.pinging or not (message.view.wait.ping or message.ping_id):
        return math.inf
    wanted, changes_at = _wanted(message)
    if message.pinged == wanted or not (wanted or message.ping_id):
        return changes_at
    if wanted and any(player in message.moving for player in message.view.wait.players):
        return math.inf  # They have moved, and it is the bot that is slow.
    if message.ping_id:
        return message.ping_retry.at if _can_delete(message) else math.inf
    return 0 if not message.shut_out or message.free_token(editing=False) else math.inf


async def tend(message: PostedTable, channel: Route, language: Language) -> None:
    if message.ping_id:
        await _take_down(message, channel)
        return
    view, token = message.view, message.free_token(editing=False)
    message.pinged, message.ping_token = _wanted(message)[0], token
    if message.pinged and message.clock_shown:
        left = round(message.clock_shown[1] + view.allowed - time.monotonic())
        ping = Message(
            content=_words(view, message.pinged, max(1, left)), mentions=view.wait.players
        )
        sent = await payload(ping, language)
        with suppress(*FAILURES):  # The table itself says whose turn it is.
            message.ping_id = await (token or channel).post(sent)


def _words(view: TableView, ping: Ping, seconds: int) -> Text:
    facts = {
        "player": joined(", ", map(User, view.wait.players)),
        "table": tables.title(LOOKS, view),
    }
    left = counted("{n} second is left.", "{n} seconds are left.", seconds)
    if ping.banked:
        left = counted("Your time bank has {n} second.", "Your time bank has {n} seconds.", seconds)
    turn = Text("{player}, your turn at {table}.", **facts)
    return joined(" ", ("⚠️" if ping.is_warning else "", turn, left))


def _can_delete(message: PostedTable) -> bool:
    return not message.shut_out or bool(message.ping_token and message.ping_token.good)


async def _take_down(message: PostedTable, channel: Route) -> None:
    token, message.ping_token = message.ping_token, None  # A second try goes through the channel.
    route: Route = token if token and token.good else channel
    try:
        await route.delete(message.ping_id)
    except discord.NotFound as failure:
        if route is token and failure.code != UNKNOWN_MESSAGE:
            return
    except FAILURES as failure:
        log.warning("Table %d kept its ping (%s)", message.view.id, describe(failure))
        message.ping_retry.failed()
        if route is channel and was_refused(failure):
            message.shut_out = True
        if not message.ping_retry.exhausted:
            return
    message.ping_id, message.pinged, message.ping_retry = 0, None, Retry()
