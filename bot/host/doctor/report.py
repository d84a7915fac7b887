"""Goes through everything in turn. What one fault does not hide is still looked at."""

import time
from collections.abc import AsyncIterator

from bot.host.config import SetupProblem, load_config
from bot.host.doctor import application, settings, storage
from bot.host.doctor.findings import Finding, mend
from engine import database


async def findings(db: str | None) -> AsyncIterator[Finding]:
    try:
        config = load_config(db=db)
    except SetupProblem as problem:
        yield mend("Settings", f"{problem}\nNothing else can be checked until then.")
        return
    for finding in settings.examine(config):
        yield finding
    survey = None
    try:
        survey = await database.survey(config.db)
    except (database.UnusableDatabase, OSError) as problem:
        yield mend("Database", problem)
    else:
        for finding in storage.examine(config, survey, int(time.time())):
            yield finding
    for finding in await application.examine(config, survey):
        yield finding
