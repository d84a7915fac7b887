"""Tries what delivery rests on, by the routes that a game's messages take.

All of it is public, as they are. A private message would prove nothing: the channel cannot edit
one, and it pings nobody.
"""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord

from bot.checking.calls import Calls
from bot.checking.survey import FOR_THREADS, for_posting, grant, lacking
from bot.delivery.answers import EPHEMERAL, Answer, State
from bot.delivery.failures import FAILURES, UPLOADS_LIMITED, code_of, describe, was_refused
from bot.delivery.render import File, Json, Payload, payload, picture_file, with_files
from bot.locales.wording import render
from bot.ui import check as views
from bot.ui.check import Finding, Mark
from bot.ui.message import Message
from engine.words.text import NOTHING, Code, Number, Text, joined

SLOW_SECONDS = 3
NO_ACCESS = (50001, 50013)
Verdict = tuple[Mark, Text, str]  # A finding's mark, remark and detail.
_WORKS: Verdict = (Mark.OK, NOTHING, "")
_REPORT = Text("Please send the file with a bug report.")
_NO_ANSWER: Verdict = (Mark.UNTRIED, Text("It needs a public answer."), "no public answer")
_PRIVATE: Verdict = (
    Mark.BROKEN,
    Text("Discord showed it only to you. Allow my bot user to write in this channel."),
    "made private",
)


def _failed(failure: Exception) -> Verdict:
    if code_of(failure) == UPLOADS_LIMITED:
        cure = Text("Discord has limited uploads in this server. Games go on in text.")
    elif code_of(failure) in NO_ACCESS:
        cure = Text("Discord does not let me. Look at this channel's permissions.")
    elif isinstance(failure, discord.HTTPException) and was_refused(failure):
        refused = Text("Discord refused, with {code}.", code=Code(failure.code or failure.status))
        cure = joined(" ", (refused, _REPORT))
    else:
        cure = Text("Discord did not answer. If it goes on, the host should check the connection.")
    return Mark.BROKEN, cure, describe(failure)


def _lacks(permissions: list[str], mark: Mark = Mark.BROKEN) -> Verdict:
    return mark, grant(permissions), f"lacks {', '.join(permissions)}"


class Trials:
    def __init__(self, interaction: discord.Interaction, *, pictures: bool) -> None:
        """`pictures` is the server's setting."""
        self.findings: list[Finding] = []
        self._interaction = interaction
        self._answer = answer = Answer.of(interaction)
        self._channel = answer.outlets.channel(interaction.channel_id or 0)
        self._calls = Calls(interaction, answer.token, self._channel)
        self._language = answer.language(private=False)
        self._pictures = pictures
        self._picture: File | None = None  # Once the answer has shown that pictures work.
        self._answer_id = 0  # Of a first response that is public.
        self._has_file = False

    async def answer(self) -> None:
        """This has to be the interaction's first response."""
        subject = Text("An answer with a picture") if self._pictures else Text("An answer")
        await self._try("answer", subject, self._first_response)

    async def the_rest(self) -> None:
        await self._try("token edit", Text("An edit through its token"), self._edit_by_token)
        await self._try("channel edit", Text("An edit through the channel"), self._edit_by_channel)
        await self._try("follow-up", Text("A follow-up"), self._follow_up)
        await self._try("ping", Text("A ping, and its deletion"), self._ping)
        await self._try("channel post", Text("A post through the channel"), self._post)
        await self._try("thread", Text("A thread"), self._thread)

    async def tidy(self) -> None:
        await self._try("cleaning up", Text("Cleaning up"), self._tidy)

    async def tidy_after_late_calls(self) -> None:
        await self._calls.tidy_after_late_calls()

    async def _try(self, key: str, subject: Text, step: Callable[[], Awaitable[Verdict]]) -> None:
        began_at, self._calls.slowest_seconds = time.monotonic(), 0
        try:
            mark, remark, detail = await step()
        except FAILURES as failure:
            mark, remark, detail = _failed(failure)
        if mark is Mark.OK and (seconds := self._calls.slowest_seconds) >= SLOW_SECONDS:
            slow = Text(
                "It took {seconds} s. If it goes on, the host should check the connection.",
                seconds=Number(round(seconds)),
            )
            mark, remark = Mark.WARNING, joined(" ", (slow, remark))
        took = f"{(time.monotonic() - began_at) * 1000:.0f} ms"
        self.findings.append(Finding(mark, subject, remark, key, f"{took} {detail}"))

    async def _payload(self, message: Message) -> Payload:
        return await payload(message, self._language)

    async def _read(self, message_id: int) -> Json:
        return await self._calls.by_token(self._answer.token.read(message_id))

    async def _first_response(self) -> Verdict:
        answer, pictures = self._answer, self._answer.outlets.pictures
        may_attach, picture = self._interaction.app_permissions.attach_files, None
        if self._pictures and may_attach:  # Drawn ahead, since the answer would not wait for it.
            picture = await picture_file(views.PICTURE, self._language, pictures.draw_in_turn)
        if not (message_id := await answer.send(views.trial(1, pictured=bool(picture)))):
            if answer.state is State.OVER and not answer.token.began_in_private:
                with suppress(*FAILURES):  # It may be there all the same.
                    await self._calls.by_token(answer.token.delete(0))
            return _failed(answer.failure or TimeoutError())
        self._calls.note(message_id)
        if answer.token.began_in_private:
            cure = Text("I was too late for a public answer. Check again.")
            return Mark.BROKEN, cure, "deferred in private"
        self._answer_id = message_id
        shown = await self._read(message_id)
        if shown.get("flags", 0) & EPHEMERAL:
            self._answer_id = 0
            return _PRIVATE
        if not self._pictures:
            return _WORKS
        if not may_attach:
            return _lacks(["attach_files"], Mark.WARNING)
        if any(embed.get("image") for embed in shown["embeds"]):
            self._picture = picture
            return _WORKS
        if answer.failure and was_refused(answer.failure):
            return _failed(answer.failure)
        cure = Text("It went without, as uploads are slow or I am busy. Check again in a minute.")
        return Mark.WARNING, cure, "sent in text"

    async def _edit_by_token(self) -> Verdict:
        """As at a table: the picture becomes a plain attachment, and then the text is edited."""
        if not self._answer_id:
            return _NO_ANSWER
        token = self._answer.token
        if self._picture:
            pictured = with_files((await self._payload(views.trial(2))).body, [self._picture])
            await self._calls.by_token(token.edit(self._answer_id, pictured))
            self._has_file = True
        sent = await self._payload(views.trial(3, keeps_picture=True))
        await self._calls.by_token(token.edit(self._answer_id, sent))
        return await self._was_edited(sent)

    async def _edit_by_channel(self) -> Verdict:
        if not self._answer_id:
            return _NO_ANSWER
        sent = await self._payload(views.trial(4, keeps_picture=True))
        await self._calls.by_bot(self._channel.edit(self._answer_id, sent))
        return await self._was_edited(sent)

    async def _was_edited(self, sent: Payload) -> Verdict:
        shown = await self._read(self._answer_id)
        if [e.get("description") for e in shown["embeds"]] != [
            sent.body["embeds"][0]["description"]
        ]:
            unchanged = Text("Discord took it, but the message did not change.")
            return Mark.BROKEN, joined(" ", (unchanged, _REPORT)), "not shown"
        if not self._has_file:
            return _WORKS
        if (files := len(shown["attachments"])) != 1:
            self._has_file = False
            lost = Text("The picture was not kept as it was.")
            return Mark.BROKEN, joined(" ", (lost, _REPORT)), f"{files} attachments"
        return Mark.OK, Text("The picture stayed."), "kept the picture"

    async def _follow_up(self) -> Verdict:
        sent = await self._payload(views.FOLLOW_UP)
        shown = await self._read(await self._calls.post(self._answer.token, sent))
        return _PRIVATE if shown.get("flags", 0) & EPHEMERAL else _WORKS

    async def _ping(self) -> Verdict:
        sent = await self._payload(views.ping(self._interaction.user.id))
        await self._calls.delete(await self._calls.post(self._answer.token, sent))
        return _WORKS

    async def _post(self) -> Verdict:
        interaction = self._interaction
        if missing := lacking(interaction.app_permissions, for_posting(interaction.channel)):
            return _lacks(missing)
        await self._calls.post(self._channel, await self._payload(views.POST))
        return _WORKS

    async def _thread(self) -> Verdict:
        channel = self._interaction.channel
        if not isinstance(channel, discord.TextChannel):
            return Mark.UNTRIED, Text("I make threads only in text channels."), "no text channel"
        if missing := lacking(self._interaction.app_permissions, FOR_THREADS):
            return _lacks(missing, Mark.WARNING)
        thread = await self._calls.open_thread(channel, render(views.THREAD, self._language))
        route = self._answer.outlets.channel(thread.id)
        message_id = await self._calls.by_bot(route.post(await self._payload(views.POST)))
        await self._calls.by_bot(route.delete(message_id))
        return _WORKS

    async def _tidy(self) -> Verdict:
        await self._calls.tidy()
        self._calls.slowest_seconds = 0  # These calls wait for the rate limits that we used up.
        detail = "; ".join(self._calls.failures)
        if not self._calls.is_tidy:
            cure = Text("A test message or thread may be left here. Delete it by hand.")
            return Mark.BROKEN, cure, detail
        if self._calls.notice_stays:
            cure = Text("I cannot read this channel, so delete “started a thread” by hand.")
            return Mark.WARNING, cure, f"notice stays {detail}"
        if self._calls.archived:
            why = Text("The thread is archived, since deleting it takes Manage Threads.")
            return Mark.OK, why, f"thread archived {detail}"
        return Mark.OK, NOTHING, detail
