"""The box's measures, in millimetres. README.md gives the source of each bought part's.

x runs left to right from inside the left wall, y back from inside the front wall, and z up from
the floor of the tray. The tiles lie on a shelf at the back, and the sensors are sealed under it.
"""

from dataclasses import dataclass
from math import cos, radians, sin

# Bought parts.
ROD = 3.0
MAGNET_DIAMETER, MAGNET_HEIGHT = 6.0, 3.0
SENSOR_WIDTH, SENSOR_LENGTH, SENSOR_HEIGHT = 4.0, 3.15, 1.52
OLED_GLASS = (26.7, 19.26)
BUTTON = 16.0
SCREW = 3.0
LEAD_HOLE = 14.0  # passes a power plug
WALL_HEIGHT = 50.0  # the length of the pillars that hold the lid

# Choices.
DEPTH = 185.0
BAY_WIDTH = 80.0
UNDER_SHELF = 12.0
TILE_WIDTH, TILE_LENGTH = 26.0, 52.0
OVERHANG = 10.0  # of a tile that is down, for a fingertip
MAGNET_ALONG = 27.0  # from the tile's foot
KNUCKLE_RADIUS, KNUCKLE_FOOT = 5.0, 16.0
UP_ANGLE = 118.0  # from lying down: far enough past upright to stay there
SWING_GAP = 0.5  # between a tile's foot and the shelf
END_PLAY = 1.0  # of the whole row, along the rod


@dataclass(frozen=True)
class Design:
    """The few choices from which every dimension follows."""

    tiles: int = 9
    thickness: float = 3.0
    kerf: float = 0.15

    def __post_init__(self) -> None:
        if self.tiles not in (9, 10, 12):
            raise ValueError("a box has 9, 10 or 12 tiles")
        if not 2.7 <= self.thickness <= 4.3:
            raise ValueError("the thickness must be from 2.7 to 4.3 mm, to suit the magnets")
        if not 0 <= self.kerf <= 0.5:
            raise ValueError("the kerf must be from 0 to 0.5 mm")

    @property
    def pitch(self) -> float:
        return TILE_WIDTH + self.thickness  # a tile and a spacer

    @property
    def tray_width(self) -> float:
        return self.tiles * self.pitch + 3 * self.thickness + END_PLAY  # two bearings, one spacer

    @property
    def bay_middle(self) -> float:
        return self.tray_width + self.thickness + BAY_WIDTH / 2

    @property
    def shelf_top(self) -> float:
        return UNDER_SHELF + self.thickness

    @property
    def rod_z(self) -> float:
        return self.shelf_top + SWING_GAP + self.thickness + KNUCKLE_RADIUS

    @property
    def rod_y(self) -> float:
        """So placed that a tile at `UP_ANGLE` leans on the top of the back wall."""
        angle = radians(UP_ANGLE)
        along = (WALL_HEIGHT - self.rod_z + KNUCKLE_RADIUS * cos(angle)) / sin(angle)
        return DEPTH + along * cos(angle) + KNUCKLE_RADIUS * sin(angle)

    @property
    def shelf_y(self) -> float:
        return self.rod_y - TILE_LENGTH + OVERHANG

    def sensor(self, tile: int) -> tuple[float, float]:
        x = 2 * self.thickness + END_PLAY / 2 + (tile - 1) * self.pitch + TILE_WIDTH / 2
        return x, self.rod_y - MAGNET_ALONG
