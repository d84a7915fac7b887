import asyncio
import math
import threading
from functools import partial

from bot.art import cache as studio
from bot.art.cache import PictureCache
from bot.art.pictures import Strip, Wheel
from bot.delivery.live_picture import LINE_SECONDS, LivePicture
from bot.delivery.routes import REQUESTS_PER_SECOND, Allowance
from bot.delivery.table_messages import PICTURES_SHARE
from bot.ui.message import Illustration
from engine.words.text import NOTHING


async def test_a_picture_is_drawn_once_off_the_loop_until_it_is_pushed_out():
    drawn = []

    def render(picture):
        drawn.append((picture.number, threading.current_thread() is threading.main_thread()))
        return bytes(10)

    easel = PictureCache(render, cache_bytes=20)
    await asyncio.gather(easel.draw(Wheel(1)), easel.draw(Wheel(1)))
    for number in (2, 1, 3, 1, 2):
        assert await easel.draw(Wheel(number)) == bytes(10)
    assert drawn == [(1, False), (2, False), (3, False), (2, False)]


async def test_a_studio_that_is_behind_says_no(monkeypatch):
    monkeypatch.setattr(studio, "PATIENCE_SECONDS", 0.01)
    go, drawn = threading.Event(), []

    def render(picture):
        go.wait()
        drawn.append(picture)
        return b"png"

    easel = PictureCache(render)
    try:
        assert await asyncio.gather(*(easel.draw(Wheel(n)) for n in range(20))) == [None] * 20
    finally:
        go.set()
    monkeypatch.setattr(studio, "PATIENCE_SECONDS", 60)
    assert await easel.draw(Wheel(studio.MAX_WAITING - 1)) == b"png"
    assert len(drawn) == studio.MAX_WAITING


async def test_a_picture_that_fails_is_left_out(caplog):
    assert await PictureCache(lambda picture: 1 / 0).draw(Wheel(1)) is None
    assert "could not be drawn" in caplog.text


async def test_pictures_that_no_answer_waits_for_take_a_pass_of_the_loop_each():
    easel, passes, sent_in = PictureCache(lambda picture: b"png"), 0, []
    await easel.draw_in_turn(Wheel(1))

    async def send():
        await easel.draw_in_turn(Wheel(1))
        sent_in.append(passes)

    sending = asyncio.gather(*(send() for _ in range(studio.MAX_IN_LINE)))
    await asyncio.sleep(0)
    assert easel.line_is_full
    while not sending.done():
        passes += 1
        await asyncio.sleep(0)

    assert len(set(sent_in)) == studio.MAX_IN_LINE
    assert not easel.line_is_full


async def test_a_tables_picture_is_put_off_while_the_bots_own_requests_are_half_in_use():
    allowance, picture = Allowance(share=1), LivePicture(PictureCache(), guild_id=1)
    shown, has_room = (
        Illustration(Strip(("As",)), NOTHING),
        partial(allowance.has_room, PICTURES_SHARE),
    )
    for _ in range(int(PICTURES_SHARE * REQUESTS_PER_SECOND) - 1):
        await allowance.wait()
    assert picture.wanted(shown, has_room) == shown

    await allowance.wait()

    assert (picture.wanted(shown, has_room), picture.ask_again_in) == (None, LINE_SECONDS)
    assert allowance.has_room()


async def test_a_rest_that_was_asked_for_is_not_cut_short_by_a_slow_reply():
    pictures = PictureCache()
    pictures.rest(0)
    assert not pictures.rest_seconds

    pictures.rest(600)
    pictures.note_wait(since=-math.inf)

    assert pictures.rest_seconds > 60
    assert await pictures.draw(Strip(("As",))) is None
