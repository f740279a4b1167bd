"""The screen, as a part: from the box to a view, and from the view to the OLED."""

from collections.abc import Callable, Sequence
from math import inf

from msgspec.structs import replace

from shutbox.devices.oled import Oled
from shutbox.parts.part import AT_ONCE, Part, Upcoming
from shutbox.referee.effects import Effect, Reaction, SwitchingOff
from shutbox.referee.modes import ShuttingDown
from shutbox.referee.state import Box
from shutbox.screen.compose import view_of
from shutbox.screen.draw import draw
from shutbox.screen.recent import Recent, followed
from shutbox.screen.view import View

# A picture that has stood for this long, and then changes by itself, is a page being turned.
IDLE_AFTER = 4.0


class Display(Part):
    """With `draws_ahead`, a tile's debounce is spent on drawing what the flip will show."""

    is_essential = True

    def __init__(self, oled: Oled, *, draws_ahead: bool) -> None:
        self.view = View()
        self.recent = Recent()
        self._oled, self._draws_ahead = oled, draws_ahead
        self._box: Box | None = None
        self._redraw_at, self._drawn_at = inf, -inf
        self._upcoming_flip: Callable[[], Reaction] | None = None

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
        if self._draws_ahead:
            self._upcoming_flip = upcoming.reaction

    def work(self, now: float) -> None:
        # A change in the box cuts in at once. An animation waits until its last frame is sent.
        is_frame_due = now >= self._redraw_at and not self._oled.is_behind
        if self._box and (self._redraw_at == AT_ONCE or is_frame_due):
            self._redraw(replace(self._box, now=max(now, self._box.now)))
        elif self._upcoming_flip and not self._oled.is_behind:
            (box, effects), self._upcoming_flip = self._upcoming_flip(), None
            draw(view_of(box, followed(self.recent, effects, box.now))[0])  # `draw` remembers it
        self._oled.work(now)

    def close(self) -> None:
        self._oled.close()

    def _redraw(self, box: Box) -> None:
        is_idle = self._redraw_at != AT_ONCE and box.now >= self._drawn_at + IDLE_AFTER
        view, self._redraw_at = view_of(box, self.recent)
        if view != self.view:
            self.view, self._drawn_at = view, box.now
            self._oled.show(draw(view), view.brightness)
            if is_idle and view.brightness != "dark":
                self._oled.renew_with_this_picture()
