"""From raw edges to changes: a level counts once it has stood."""

from math import inf

from msgspec import Struct

from shutbox.referee.events import ButtonMoved, Chattered, Event, TileMoved

BUTTON = 0  # switches are numbered as their tiles are, with the button first

# No hand keeps this up: so many edges, for so long, with never a pause.
CHATTER_EDGES = 20
CHATTER_SECONDS = 5.0
CHATTER_PAUSE = 1.0


class Edge(Struct, frozen=True):
    """A switch's level, straight from its pin."""

    switch: int
    down: bool


class _Run(Struct):
    """Edges of one switch with no pause between them."""

    since: float
    latest: float
    edges: int = 0


class Debouncer:
    """Takes edges with their times, and gives events with the times at which they count."""

    def __init__(self, levels: list[bool], seconds: float) -> None:
        self._settled = list(levels)
        self.seconds = seconds
        self._pending: dict[int, tuple[float, Event]] = {}
        self._delayed: list[tuple[float, Event]] = []
        self._runs: dict[int, _Run] = {}

    @property
    def deadline(self) -> float:
        return min((due for due, _ in (*self._pending.values(), *self._delayed)), default=inf)

    def edge(self, edge: Edge, at: float) -> Event | None:
        """Take an edge, or a level that was read again. Take all that is due before `at` first.

        If that starts a debounce, it gives the event that will follow if the level stands.
        """
        switch, down, event = edge.switch, edge.down, None
        is_back, is_pending = down == self._settled[switch], switch in self._pending
        if is_back != is_pending:
            return None  # it is the level that was already known
        if is_back:
            del self._pending[switch]
        else:
            event = ButtonMoved(down) if switch == BUTTON else TileMoved(switch, down)
            self._pending[switch] = (at + self.seconds, event)
        if switch != BUTTON:
            self._watch_for_chatter(switch, at)
        return event

    def delay(self, event: Event, at: float) -> None:
        """Keep an event behind the tiles that moved before it."""
        self._delayed.append((at + self.seconds, event))

    def take_next(self) -> Event:
        """The event that is due at the `deadline`."""
        due = self.deadline
        ready = [switch for switch, (at, _) in self._pending.items() if at == due]
        if not ready:
            return self._delayed.pop([at for at, _ in self._delayed].index(due))[1]
        # Of those due together the button goes last: a throw is judged against the tiles.
        switch = next((switch for switch in ready if switch != BUTTON), BUTTON)
        self._settled[switch] = not self._settled[switch]
        return self._pending.pop(switch)[1]

    def _watch_for_chatter(self, tile: int, at: float) -> None:
        run = self._runs.get(tile)
        if run is None or at - run.latest > CHATTER_PAUSE:
            run = self._runs[tile] = _Run(at, at)
        run.latest, run.edges = at, run.edges + 1
        if run.edges >= CHATTER_EDGES and at - run.since >= CHATTER_SECONDS:
            self.delay(Chattered(tile), at)
            del self._runs[tile]
