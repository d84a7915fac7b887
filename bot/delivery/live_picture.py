"""The picture of a live message. It goes by itself, after the text, and only when it changes.

So no move waits for an upload, and one that lands late cannot turn a table back.
"""

import logging
import math
from collections.abc import Callable

from bot.art.cache import REST_SECONDS, PictureCache
from bot.art.pictures import Picture
from bot.delivery.failures import FAILURES, blames_picture, describe
from bot.delivery.render import picture_file, with_files
from bot.delivery.routes import Route
from bot.locales.language import Language
from bot.ui.message import Illustration, Message

log = logging.getLogger(__name__)
LINE_SECONDS = 10  # Until a picture that found no room asks again, if nothing has changed.
_UNKNOWN = Picture()  # Whatever a message had before it was ours.


class LivePicture:
    def __init__(self, pictures: PictureCache, guild_id: int) -> None:
        self._pictures = pictures
        self._guild_id = guild_id
        self._shown: Picture | None = _UNKNOWN
        self._failed: Picture | None = None  # It is not tried again.
        self._posts = 0  # How many messages it has had.
        self.sending = False
        self.ask_again_in = math.inf  # Seconds, if `wanted` has only put a picture off.

    def wanted(
        self, shown: Illustration | None, has_room: Callable[[], bool] = lambda: True
    ) -> Illustration | None:
        """One that cannot be sent just now is not, so that the last is taken away."""
        self.ask_again_in = math.inf
        if not shown or shown.picture == self._shown:
            return shown
        if shown.picture == self._failed or self._pictures.is_paused(self._guild_id):
            return None
        if rest_seconds := self._pictures.rest_seconds:
            self.ask_again_in = rest_seconds + REST_SECONDS
            return None
        if self._pictures.line_is_full or not has_room():
            self.ask_again_in = LINE_SECONDS
            return None
        return shown

    def is_due(self, wanted: Illustration | None) -> bool:
        return not self.sending and (wanted.picture if wanted else None) != self._shown

    def text_of(self, message: Message, wanted: Illustration | None) -> Message:
        """An edit that also takes the picture away, if there is to be none."""
        clears = not wanted and self.is_due(None)
        return message.as_text(keeps_picture=not clears)

    def note(self, sent: Message, *, is_new: bool) -> None:
        """For a `text_of` that has landed."""
        if is_new or not sent.keeps_picture:
            self._shown = None
        self._posts += is_new

    async def send(
        self, wanted: Illustration | None, route: Route, message_id: int, language: Language
    ) -> None:
        """The caller has set `sending`."""
        posts = self._posts
        try:
            file = wanted and await picture_file(wanted, language, self._pictures.draw_in_turn)
            if wanted and not file:
                self._failed = wanted.picture
                return
            if posts != self._posts:
                return
            self._shown = wanted.picture if wanted else None
            await route.edit(message_id, with_files({}, [file] if file else []))
        except FAILURES as failure:
            log.info("A picture was not shown (%s)", describe(failure))
            if posts != self._posts:  # Its message has been replaced, and the new one has none.
                return
            if wanted:
                self._failed, self._shown = wanted.picture, _UNKNOWN
            if blames_picture(failure):
                self._pictures.pause(self._guild_id)
        finally:
            self.sending = False
