"""`python -m bench.launch PORT MODULE ARGS...` runs a bot with discord.py aimed at 127.0.0.1."""

import os
import runpy
import sys

import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

HOUSEKEEPING = "BENCH_HOUSEKEEPING_STEP_SECONDS"  # If this is set, `pacing.pace` is given it.

if __name__ == "__main__":
    port, module = int(sys.argv[1]), sys.argv[2]
    Route.BASE = f"http://127.0.0.1:{port}/api"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    if HOUSEKEEPING in os.environ:
        from bench.crash.pacing import pace

        pace(float(os.environ[HOUSEKEEPING]))
    sys.argv = sys.argv[2:]
    runpy.run_module(module, run_name="__main__")
