import asyncio

from bot.delivery.tasks import Tasks


async def test_a_task_that_is_started_during_a_stop_is_stopped_too():
    tasks = Tasks()

    async def start_another():
        tasks.start(asyncio.Event().wait(), "late")

    tasks.start(start_another())
    await tasks.stop()
    await tasks.wait_for("late", 1)
    assert "late" not in tasks
