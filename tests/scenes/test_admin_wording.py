"""What the admin log and the settings show, now that it is worded on the way out."""

from dataclasses import replace

import pytest

from bot.games.catalogue import LOOKS
from engine.words.text import Text
from tests.floor import open_floor
from tests.house import sql
from tests.pseudo import Pseudo, speak


async def test_the_logs_copy_is_in_the_bots_language(db, monkeypatch):
    speak(monkeypatch)
    async with open_floor(db) as floor:
        await floor.admin.slash("admin set", name="log_channel", value="casino")
        floor.messages()[-1].says(Pseudo().gettext("Admin log"))


@pytest.mark.parametrize("old_row", [False, True])
async def test_the_log_cuts_a_long_list_after_a_whole_item(floor, old_row):
    mentions = [f"<#{floor.guild.create_text_channel(f'room-{n}').id}>" for n in range(25)]
    await floor.env.settle()
    await floor.set("channels", " ".join(mentions))
    if old_row:
        sql(floor.db, "UPDATE admin_log SET after = ?", ", ".join(mentions))

    (await floor.admin.slash("admin log")).says(f"all → {', '.join(mentions[:4])}, …")


async def test_any_game_can_warn_about_the_settings(floor, monkeypatch):
    def warnings(settings):
        return [Text("Slots run hot.")] if settings.daily > 500 else []

    monkeypatch.setitem(LOOKS, "slots", replace(LOOKS["slots"], warnings=warnings))
    (await floor.admin.slash("admin settings")).says("⚠️ The classic poker paytable")
    await floor.set("poker_payouts", "balanced")
    assert "⚠️" not in (await floor.admin.slash("admin settings")).text
    await floor.set("daily", 501)
    (await floor.admin.slash("admin settings")).says("⚠️ Slots run hot.")
