import asyncio
import os
import sys


async def test_the_browser_demo_starts_on_a_system_without_time_zones():
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", "demo", "--web"),
        env=os.environ | {"PYTHONTZPATH": ""},  # As on Windows.
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        assert b"http://127.0.0.1:" in await asyncio.wait_for(process.stdout.readline(), 120)
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
