"""What can be done with an interaction's token: one first response, then follow-ups and edits."""

import asyncio
from collections import OrderedDict

from aiohttp import web

from bench import responses
from bench.clock import Clock
from bench.interactions import (
    AUTOCOMPLETE,
    COMMAND,
    DEFERRED_UPDATE,
    FORM,
    MODAL,
    NEW_MESSAGE,
    PRESS,
    SUGGESTIONS,
    THINKING,
    UPDATE,
    Answer,
    Interaction,
)
from bench.limits import Limits
from bench.messages import EPHEMERAL, LOADING, REMEMBERED, Messages
from bench.payloads import Json
from bench.responses import error, ok

ANSWERS = {
    COMMAND: (NEW_MESSAGE, THINKING, MODAL),
    PRESS: (NEW_MESSAGE, THINKING, DEFERRED_UPDATE, UPDATE, MODAL),
    FORM: (NEW_MESSAGE, THINKING, DEFERRED_UPDATE, UPDATE),
    AUTOCOMPLETE: (SUGGESTIONS,),
}


class Tokens:
    def __init__(self, messages: Messages, clock: Clock, limits: Limits | None) -> None:
        self.interactions: OrderedDict[int, Interaction] = OrderedDict()
        self._messages = messages
        self._clock = clock
        self._limits = limits

    def issue(self, interaction: Interaction) -> str:
        """Under limits, no token is forgotten before its time."""
        self.interactions[interaction.id] = interaction
        if len(self.interactions) > REMEMBERED and (
            not self._limits or self._expired(next(iter(self.interactions)))
        ):
            self.interactions.popitem(last=False)
        return f"token-{interaction.id}"

    def _expired(self, interaction_id: int) -> bool:
        age = self._clock.age_seconds(interaction_id)
        return self._limits is not None and age > self._limits.token_seconds

    def serve(self, method: str, path: list[str], body: Json) -> web.Response:
        interaction = self.interactions.get(int(path[2].removeprefix("token-")))
        if path[0] == "interactions":
            if not interaction:
                return error(404, responses.UNKNOWN_INTERACTION)
            return self._respond(interaction, body["type"], body.get("data") or {})
        if not interaction or not interaction.first:
            return error(404, responses.UNKNOWN_WEBHOOK)
        if self._expired(interaction.id):
            return error(401, responses.BAD_TOKEN)
        if method == "POST":
            return self._follow_up(interaction, body)
        return self._on_message(interaction, method, path[4], body)

    async def respond_late(self, token: str, body: Json, seconds: float) -> web.Response:
        """Meanwhile a second response is refused as a repeat, though there is no message yet."""
        if not (interaction := self.interactions.get(int(token.removeprefix("token-")))):
            return error(404, responses.UNKNOWN_INTERACTION)
        if (refusal := self._objection(interaction, body["type"])) is not None:
            return refusal
        interaction.landing = True
        await asyncio.sleep(seconds)
        interaction.landing = False
        return self._apply(interaction, body["type"], body.get("data") or {})

    def _respond(self, interaction: Interaction, kind: int, data: Json) -> web.Response:
        refusal = self._objection(interaction, kind)
        return self._apply(interaction, kind, data) if refusal is None else refusal

    def _objection(self, interaction: Interaction, kind: int) -> web.Response | None:
        if interaction.first or interaction.landing:
            return error(400, responses.ALREADY_ANSWERED)
        if self._limits and self._clock.age_seconds(interaction.id) > self._limits.answer_seconds:
            return error(404, responses.UNKNOWN_INTERACTION)
        return None if kind in ANSWERS[interaction.kind] else error(400, responses.BAD_BODY)

    def _apply(self, interaction: Interaction, kind: int, data: Json) -> web.Response:
        about: Json = {"id": str(interaction.id), "type": interaction.kind}
        message: Json = {}
        if kind in (NEW_MESSAGE, THINKING):
            first = {"flags": data.get("flags", 0) | LOADING} if kind == THINKING else data
            message = self._messages.post(interaction.player.channel_id, first, interaction.id)
            interaction.original_id = int(message["id"])
            about["response_message_id"] = message["id"]
            about["response_message_loading"] = kind == THINKING
            about["response_message_ephemeral"] = bool(message["flags"] & EPHEMERAL)
        elif kind in (DEFERRED_UPDATE, UPDATE):
            interaction.original_id = interaction.pressed_id
            if kind == UPDATE:
                if not (pressed := self._messages.find(interaction.pressed_id)):
                    return error(404, responses.UNKNOWN_MESSAGE)
                message = self._messages.edit(pressed, data, interaction.id)
        seconds = interaction.record("response", message, data)
        interaction.first = Answer(kind, message or data, seconds)
        resource = {"resource": {"type": kind, "message": message}} if message else {}
        return ok({"interaction": about} | resource)

    def _follow_up(self, interaction: Interaction, body: Json) -> web.Response:
        original = self._messages.find(interaction.original_id)
        if original and original["flags"] & LOADING:
            message = self._messages.edit(original, body, interaction.id)
        else:
            message = self._messages.post(interaction.player.channel_id, body, interaction.id)
        interaction.record("follow-up", message, body)
        return ok(message)

    def _on_message(
        self, interaction: Interaction, method: str, which: str, body: Json
    ) -> web.Response:
        message_id = interaction.original_id if which == "@original" else int(which)
        its_own = message_id == interaction.original_id or any(
            sent.message.get("id") == which for sent in interaction.sent
        )
        if not its_own or not (message := self._messages.find(message_id)):
            return error(404, responses.UNKNOWN_MESSAGE)
        if method == "DELETE":
            self._messages.delete(message)
            interaction.record("delete", message, body)
            return web.Response(status=204)
        if method == "PATCH":
            interaction.record("edit", self._messages.edit(message, body, interaction.id), body)
        return ok(message)
