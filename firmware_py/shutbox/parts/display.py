"""The screen, as a part: from the box to a view, and from the view to the OLED."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from shutbox.devices.oled import Oled
from shutbox.parts.part import AT_ONCE, Part, Upcoming
from shutbox.referee.effects import Effect, SwitchingOff
from shutbox.referee.modes import ShuttingDown
from shutbox.referee.state import Box
from shutbox.screen.compose import view_of
from shutbox.screen.draw import draw
from shutbox.screen.recent import Recent, followed
from shutbox.screen.view import View

# A picture that has stood for this long, and then changes by itself, is a page being turned.
IDLE_AFTER = 4.0


class _Frame(NamedTuple):
    """What the screen shows for a box, until a moment at which that changes by itself."""

    box: Box
    view: View
    until: float


class Display(Part):
    """With `draws_ahead`, a tile's debounce is spent on drawing what the flip will show."""

    is_essential = True

    def __init__(self, oled: Oled, *, draws_ahead: bool) -> None:
        self.view = View()
        self.recent = Recent()
        self._oled, self._draws_ahead = oled, draws_ahead
        self._box: Box | None = None
        self._redraw_at, self._drawn_at = inf, -inf
        self._upcoming_flip: Upcoming | None = None
        self._drawn_ahead: _Frame | None = None

    @property
    def deadline(self) -> float:
        return AT_ONCE if self._upcoming_flip else min(self._redraw_at, self._oled.deadline)

    def handle(self, box: Box, effects: Sequence[Effect]) -> None:
        self._box, self._redraw_at, self._upcoming_flip = box, AT_ONCE, None
        self.recent = followed(self.recent, effects, box.now)
        # A picture left on would burn in. But the one for shutting down says when to unplug.
        if SwitchingOff() in effects and not isinstance(box.mode, ShuttingDown):
            self._oled.show(draw(View()), "dark")
            self._oled.flush(box.now)

    def expect(self, upcoming: Upcoming) -> None:
        self._oled.hold_renewal_until(upcoming.counts_at)
        self._upcoming_flip = upcoming if self._draws_ahead and upcoming.is_flip else None

    def work(self, now: float) -> None:
        # A change in the box cuts in at once. An animation waits until its last frame is sent.
        is_frame_due = now >= self._redraw_at and not self._oled.is_behind
        if self._box and (self._redraw_at == AT_ONCE or is_frame_due):
            self._redraw(self._box, max(now, self._box.now))
        elif self._upcoming_flip and not self._oled.is_behind:
            (box, effects), self._upcoming_flip = self._upcoming_flip.reaction, None
            self._drawn_ahead = _Frame(box, *view_of(box, followed(self.recent, effects, box.now)))
            draw(self._drawn_ahead.view)  # `draw` remembers it
        self._oled.work(now)

    def close(self) -> None:
        self._oled.close()

    def _redraw(self, box: Box, now: float) -> None:
        is_idle = self._redraw_at != AT_ONCE and now >= self._drawn_at + IDLE_AFTER
        ahead = self._drawn_ahead
        if ahead and ahead.box is box and now < ahead.until:
            view, self._redraw_at = ahead.view, ahead.until
        else:
            view, self._redraw_at = view_of(replace(box, now=now), self.recent)
        if view != self.view:
            self.view, self._drawn_at = view, now
            self._oled.show(draw(view), view.brightness)
            if is_idle and view.brightness != "dark":
                self._oled.renew_with_this_picture()
