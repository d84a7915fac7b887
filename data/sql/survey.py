"""The part of a survey that both databases answer alike."""

from data.sql import queries
from data.sql.connection import Connection
from data.storage import MOVED_TO
from data.survey import Survey


async def with_contents(survey: Survey, db: Connection) -> Survey:
    """Every format has `meta`. The other tables are read only in the current one."""
    if survey.format:
        survey = survey._replace(
            moved_to=await queries.meta(db, MOVED_TO), commands=await queries.meta(db, "commands")
        )
    if survey.is_current:
        [(first, last)] = await db.execute_fetchall(
            "SELECT (SELECT min(started_at) FROM seasons), (SELECT max(seen_at) FROM runs)"
        )
        survey = survey._replace(first_played_at=first or 0, last_ran_at=last or 0)
    return survey
