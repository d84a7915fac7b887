"""From a picture to its PNG."""

from pkgutil import resolve_name
from threading import Lock

from bot.art import palette
from bot.art.pictures import Picture

# Pillow fills the shared palette's lookup table as it goes, with the GIL released. Drawing mostly
# holds the GIL anyway, and compression, the longest step, runs outside this lock.
_EASEL = Lock()


def render(picture: Picture) -> bytes:
    """The same bytes for the same picture, from any thread."""
    with _EASEL:
        image = palette.indexed(resolve_name(picture.painter)(picture))
    return palette.png(image)
