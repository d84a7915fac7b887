"""What is needed to answer any interaction."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from bot.art.cache import PictureCache
from bot.delivery.clock import DiscordClock
from bot.delivery.routes import Route
from bot.delivery.wire import Wire
from bot.locales.choosing import Languages
from engine.mail.mailbox import Mailbox
from engine.mail.replies import Replies


@dataclass(frozen=True)
class Outlets:
    loop: asyncio.AbstractEventLoop  # Each `get_running_loop` would be a system call.
    clock: DiscordClock
    wire: Wire
    languages: Languages
    pictures: PictureCache
    mailbox: Mailbox
    replies: Replies
    channel: Callable[[int], Route]  # By its id.
    mention: Callable[[str], str]  # Makes a command clickable.
