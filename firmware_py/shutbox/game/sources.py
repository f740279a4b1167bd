"""Where throws can come from, and what each source can do."""

from typing import Literal, NamedTuple

SourceName = Literal["generated", "serial", "knob", "table"]


class DiceSource(NamedTuple):
    """One way of throwing."""

    uses_button: bool = False  # the box makes the throw up when the button is let go
    uses_reader: bool = False
    uses_knob: bool = False
    gives_faces: bool = True  # False where the box learns only the total

    @property
    def is_refereed(self) -> bool:
        """Whether the box sees the throws at all."""
        return self.uses_button or self.uses_reader or self.uses_knob


SOURCES: dict[SourceName, DiceSource] = {
    "generated": DiceSource(uses_button=True),
    "serial": DiceSource(uses_reader=True),
    "knob": DiceSource(uses_knob=True, gives_faces=False),
    "table": DiceSource(),
}
