"""A message that is kept on the newest of a series of contents, as a table's and a panel's are."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from bot.delivery.routes import Route
from bot.delivery.tasks import Retry
from engine.timing.timer import Timer

C = TypeVar("C")


@dataclass(eq=False)
class Drawing(Generic[C]):
    """A request under way that puts one content on the message."""

    content: C
    revision: int
    route: Route
    oldest: int  # The oldest revision that the message could have once this has landed.
    slow: bool = False


class LiveMessage(Generic[C]):
    """It knows what the message has and when to draw next. Its owner's `tend` does the drawing."""

    def __init__(self, content: C, revision: int, tend: Callable[[], None]) -> None:
        self.content, self.revision = content, revision
        self.shown = -1
        self.drawings: list[Drawing[C]] = []
        self.retry = Retry()
        self.next_edit_at = 0.0
        self._timer = Timer(tend)
        self._stopped = False

    @property
    def behind(self) -> bool:
        return self.shown < self.revision

    @property
    def draw_at(self) -> float:
        """When the next drawing may begin. It does not wait for one that has been found slow."""
        for drawing in self.drawings:
            if not drawing.slow:
                return math.inf
        return max(self.next_edit_at, self.retry.at)

    def begin(self, route: Route) -> Drawing[C]:
        self.drawings.append(Drawing(self.content, self.revision, route, self.revision))
        return self.drawings[-1]

    def end(self, drawing: Drawing[C], landed: bool) -> None:
        """Requests that overlap can land in any order, so the oldest of them is what counts."""
        self.drawings.remove(drawing)
        for other in self.drawings:
            other.oldest = min(other.oldest, drawing.revision)
        self.shown = drawing.oldest if landed else min(self.shown, drawing.oldest)
        if landed and self.retry.failures:
            self.retry = Retry()
        self.tend_in(0)

    def tend_in(self, seconds: float) -> None:
        """Never at once, since a press may be about to draw it."""
        if not self._stopped:
            self._timer.set(seconds)

    def stop(self) -> None:
        self._stopped = True
        self._timer.cancel()
