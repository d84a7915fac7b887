"""The ways in which a call to Discord can fail."""

import aiohttp
import discord

UNKNOWN_MESSAGE, UPLOADS_LIMITED = 10008, 400001
FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
"""Every way a call to Discord can fail. `TimeoutError` is an `OSError`."""


def describe(failure: Exception) -> str:
    """A failure for the log. Its own text could hold a URL, and so an interaction's token."""
    if isinstance(failure, discord.HTTPException):
        return f"HTTP {failure.status}, code {failure.code}"
    return type(failure).__name__


def code_of(failure: Exception) -> int:
    return failure.code if isinstance(failure, discord.HTTPException) else 0


def was_refused(failure: Exception) -> bool:
    """Whether Discord said no. After any other failure, the request may still have been done."""
    return isinstance(failure, discord.HTTPException) and failure.status < 500


def is_final(failure: Exception) -> bool:
    """Whether asking again would get the same answer."""
    return was_refused(failure) and getattr(failure, "status", 0) != 429


def blames_picture(failure: Exception) -> bool:
    """Whether this server's next pictures would only fail in the same way."""
    return isinstance(failure, TimeoutError) or code_of(failure) == UPLOADS_LIMITED
