"""The one way a cog answers."""

import asyncio
import gzip
from dataclasses import replace

import discord
from discord import Interaction

from bot.delivery.answers import Answer
from bot.delivery.mail import deliver_mail
from bot.ui.message import Message, Upload, note
from engine.words.errors import Refusal
from engine.words.text import Code, Text, joined

NO_FILE = Text(
    "Discord would not take the file. Uploads may be limited in this server; try again later."
)


async def reply(interaction: Interaction, message: Message, *, in_place: bool = False) -> int:
    """Answer, or follow up an answer. `in_place` replaces the pressed or answering message.

    Returns the message's id, or 0 if Discord did not take it. Whatever the message tells of is
    already committed, so a failure is never raised: a result goes to the player's mailbox.
    """
    answer = Answer.of(interaction)
    if message.is_result and answer.had_mail:  # A result must not overtake an earlier one.
        await deliver_mail(interaction)
    if message.upload:
        await answer.defer(thinking=True)  # No upload is sure to make the three seconds.
    if message.more_uploads:
        return await _send_files(interaction, message, in_place)
    message_id = await answer.send(message, in_place=in_place)
    if message.upload and not message_id:
        await answer.send(replace(message, upload=None, content=NO_FILE), in_place=in_place)
    if message.is_result:
        replies = answer.outlets.replies
        if message_id:
            await replies.arrived(interaction.id)
        elif message.if_lost:
            member = (interaction.guild_id or 0, interaction.user.id)
            await replies.replace(interaction.id, member, message.if_lost)
        else:
            replies.lost(interaction.id)
    return message_id


async def reply_with_file(interaction: Interaction, text: Text, upload: Upload) -> bool:
    """In private, and compressed if it would not fit otherwise. Returns whether it was sent."""
    if not (fitted := await _fitted(upload, interaction.filesize_limit)):
        raise Refusal("The file is too large for Discord. Ask whoever hosts the bot for it.")
    return bool(await reply(interaction, Message(content=text, private=True, upload=fitted)))


async def _fitted(upload: Upload, limit: int) -> Upload | None:
    if len(upload.content) > limit:
        packed = await asyncio.to_thread(gzip.compress, upload.content)
        upload = Upload(f"{upload.filename}.gz", packed)
    return upload if len(upload.content) <= limit else None


async def _send_files(interaction: Interaction, message: Message, in_place: bool) -> int:
    """All of the files, or else one of them, or else none."""
    files, lines = [], [message.content]
    for upload in message.uploads:
        if not (fitted := await _fitted(upload, interaction.filesize_limit)):
            name = Code(upload.filename)
            lines.append(Text("⚠️ {file} is too large for Discord, and is left out.", file=name))
            continue
        files.append(fitted)
        if fitted is not upload:
            name = Code(fitted.filename)
            lines.append(Text("{file} is compressed to fit. Unpack it before use.", file=name))
    singly = [[file] for file in files] if len(files) > 1 else []
    for sent in (*filter(None, [files, *singly]), []):
        left_out = (Code(file.filename) for file in files if file not in sent)
        refused = [Text("⚠️ Discord would not take {file}.", file=name) for name in left_out]
        if refused and not sent:
            refused.append(Text("Uploads may be limited in this server."))
        content, first = joined("\n", lines + refused), next(iter(sent), None)
        attempt = replace(message, content=content, upload=first, more_uploads=sent[1:])
        if message_id := await Answer.of(interaction).send(attempt, in_place=in_place):
            return message_id
    return 0


async def acknowledge(interaction: Interaction, *, thinking: bool = False) -> None:
    """Tell Discord that a press was heard or, with `thinking`, that a private answer is coming."""
    await Answer.of(interaction).defer(thinking=thinking)


async def offer(interaction: Interaction, form: discord.ui.Modal) -> None:
    if not await Answer.of(interaction).offer(form):
        await reply(interaction, note(Text("The form could not be opened in time. Press again.")))
