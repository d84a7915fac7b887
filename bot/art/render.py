"""From a picture to its PNG."""

from pkgutil import resolve_name
from threading import Lock

from PIL import Image

from bot.art import lettering, palette
from bot.art.pictures import Captioned, Picture

# Pillow fills the shared palette's lookup table as it goes, with the GIL released. Drawing mostly
# holds the GIL anyway, and compression, the longest step, runs outside this lock.
_EASEL = Lock()


def draw_captioned(captioned: Captioned) -> Image.Image:
    before = lettering.LANGUAGE.set(captioned.language)
    try:
        image: Image.Image = resolve_name(captioned.picture.painter)(captioned.picture)
    finally:
        lettering.LANGUAGE.reset(before)
    return image


def render(picture: Picture) -> bytes:
    """The same bytes for the same picture, from any thread."""
    with _EASEL:
        image = palette.indexed(resolve_name(picture.painter)(picture))
    return palette.png(image)
